//! Every tunable number of the search, declared once with its default, range and step.
//!
//! In a normal build they are constants. The `tune` feature makes them UCI options. Margins are in
//! the evaluation's units, and amounts of depth in 1024ths of a ply. A rule is switched off by
//! setting its `max_depth` to 0, or its `min_depth` to 128.

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $min:literal ..= $max:literal, step $step:literal;)+) => {
        #[derive(Clone)]
        pub(crate) struct Parameters {
            $(#[cfg(feature = "tune")] $name: i32,)+
        }

        impl Parameters {
            pub const DEFAULT: Parameters = Parameters { $(#[cfg(feature = "tune")] $name: $default,)+ };

            #[cfg(feature = "tune")]
            pub const ALL: &[Parameter] = &[$(Parameter {
                name: stringify!($name),
                default: $default,
                range: $min..=$max,
                step: $step,
                field: |parameters| &mut parameters.$name,
            },)+];

            $(
                $(#[$doc])*
                #[inline(always)]
                pub(in crate::search) fn $name(&self) -> i32 {
                    const { assert!($min <= $default && $default <= $max) };
                    #[cfg(feature = "tune")]
                    return self.$name;
                    #[cfg(not(feature = "tune"))]
                    return $default;
                }
            )+
        }
    };
}

/// The description of one parameter.
#[cfg(feature = "tune")]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    /// How far a tuner moves it either way to see what that does.
    pub step: f64,
    pub field: fn(&mut Parameters) -> &mut i32,
}

parameters! {
    /// What the root adds to a whole depth, so that fractions round to the nearer ply.
    root_fraction = 512 in 0..=1023, step 100.0;
    aspiration_min_depth = 4 in 1..=128, step 1.0;
    aspiration_width = 18 in 4..=60, step 5.0;
    /// In thousandths of the score.
    aspiration_width_per_score = 22 in 0..=300, step 10.0;
    /// In percent, after each failure.
    aspiration_growth = 64 in 10..=150, step 14.0;
    /// In percent of the window, after a fail low.
    aspiration_beta_kept = 41 in 0..=100, step 10.0;
    aspiration_max_plies_saved = 3 in 0..=6, step 1.0;
    /// How much deeper each helper thread searches than the one before it, less any whole ply.
    helper_stagger = 633 in 0..=1023, step 100.0;
    /// What a thread's vote counts for, beside its score's lead over the lowest.
    vote_base = 16 in 1..=100, step 6.0;

    /// How many plies must be left before the fifty moves are up, for a stored score to be believed.
    tt_fifty_move_margin = 10 in 0..=30, step 3.0;
    /// How much deeper an entry may be than the bound that replaces it.
    tt_replace_slack = 3 in 0..=8, step 1.0;
    tt_replace_pv_slack = 2 in 0..=6, step 1.0;
    tt_plies_per_age = 4 in 1..=12, step 1.0;

    /// The half-move count at which the evaluation would be damped to nothing.
    fifty_move_horizon = 220 in 120..=500, step 38.0;
    fifty_move_damping_cap = 800 in 200..=4000, step 260.0;
    correction_rate = 166 in 20..=400, step 38.0;
    correction_bonus_cap = 258 in 64..=512, step 44.0;
    correction_pawn_weight = 46 in 0..=160, step 16.0;
    correction_piece_weight = 46 in 0..=160, step 14.0;
    correction_move_weight = 67 in 0..=160, step 16.0;

    /// In percent of the learned correction.
    uncertainty_per_correction = 38 in 0..=150, step 14.0;
    uncertainty_when_threatened = 23 in 0..=100, step 10.0;
    uncertainty_after_check = 18 in 0..=100, step 8.0;
    /// In a king hunt. It is large enough to outweigh a sacrifice of any piece.
    uncertainty_when_cornered = 10000 in 0..=20000, step 1000.0;
    /// In percent of an evaluation's size beyond `uncertainty_decided_score`.
    uncertainty_when_decided = 50 in 0..=300, step 16.0;
    uncertainty_decided_score = 700 in 300..=2000, step 160.0;
    uncertainty_reduction_cap = 971 in 0..=3072, step 300.0;
    uncertainty_reduction = 10 in 0..=40, step 3.0;

    reverse_futility_max_depth = 9 in 0..=16, step 2.0;
    reverse_futility_margin = 53 in 20..=200, step 18.0;
    /// Times the square of the depth.
    reverse_futility_growth = 3 in 0..=20, step 2.0;
    reverse_futility_improving = 52 in 0..=150, step 16.0;
    /// How far, in percent, a guessed fail-high is pulled back to beta.
    guess_caution = 52 in 0..=100, step 10.0;
    stand_pat_caution = 57 in 0..=100, step 16.0;
    razoring_max_depth = 3 in 0..=8, step 1.0;
    razoring_margin = 267 in 80..=600, step 52.0;
    null_move_min_depth = 1 in 1..=128, step 1.0;
    null_move_margin = 41 in 0..=400, step 36.0;
    null_move_margin_per_ply = 14 in 0..=50, step 5.0;
    null_move_reduction = 4404 in 2048..=6144, step 400.0;
    null_move_reduction_per_ply = 262 in 100..=600, step 50.0;
    null_move_reduction_per_point = 3 in 0..=16, step 2.0;
    null_move_surplus_cap = 620 in 100..=1200, step 120.0;
    null_move_verification_depth = 14 in 4..=128, step 5.0;
    /// In 96ths of the verifying search, in which no further pass is tried.
    null_move_verification_reach = 64 in 24..=96, step 8.0;
    probcut_min_depth = 8 in 2..=128, step 2.0;
    probcut_margin = 189 in 60..=500, step 44.0;
    probcut_reduction = 3520 in 2048..=6144, step 400.0;
    /// How far above beta a shallower stored score must lie to stand in for the ProbCut search.
    probcut_stored_margin = 407 in 100..=1500, step 90.0;
    /// A node that was reduced by this much gets a ply back if the move that led to it gained.
    hindsight_deepening_reduction = 2865 in 1024..=8192, step 600.0;
    /// A reduced node loses another ply if the move that led to it lost this much.
    hindsight_loss_margin = 66 in 0..=1000, step 40.0;
    /// In percent, of a fail-high at one ply; deeper ones are pulled back to beta less.
    fail_high_caution = 55 in 0..=100, step 16.0;

    late_move_max_depth = 10 in 0..=20, step 2.0;
    /// In hundredths of a move: at no depth, and times the square of the depth.
    late_move_base = 326 in 0..=800, step 70.0;
    late_move_growth = 48 in 10..=200, step 14.0;
    late_move_improving_base = 413 in 0..=1200, step 100.0;
    late_move_improving_growth = 124 in 20..=300, step 24.0;
    /// For each 1024 points of history.
    late_move_history_relief = 17 in 0..=100, step 10.0;
    /// A move that scores this far below the evaluation is taken for a blunder.
    late_move_blunder_margin = 60 in 0..=30000, step 20.0;
    futility_max_depth = 8 in 0..=16, step 2.0;
    futility_base = 46 in 0..=300, step 30.0;
    futility_margin = 64 in 20..=250, step 24.0;
    /// For each 1024 points of history.
    futility_history_relief = 10 in 0..=50, step 5.0;
    capture_futility_max_depth = 6 in 0..=12, step 2.0;
    capture_futility_base = 57 in 0..=500, step 50.0;
    capture_futility_margin = 153 in 20..=400, step 36.0;
    history_pruning_max_depth = 4 in 0..=10, step 1.0;
    history_pruning_margin = 2926 in 500..=10000, step 860.0;
    see_pruning_max_depth = 10 in 0..=20, step 2.0;
    see_quiet_margin = 18 in 5..=80, step 8.0;
    /// For each 1024 points of history.
    see_quiet_history_relief = 6 in 0..=50, step 5.0;
    see_noisy_history_relief = 24 in 0..=100, step 12.0;
    see_noisy_margin = 101 in 20..=250, step 24.0;
    see_check_margin = 200 in 20..=1000, step 60.0;
    /// A very large margin switches this rule off.
    quiescence_futility_margin = 137 in 0..=30000, step 50.0;
    /// In percent: how much of its shortfall beyond that margin a capture must win.
    quiescence_shortfall_share = 13 in 0..=150, step 24.0;
    quiescence_see_margin = 35 in 0..=2000, step 25.0;
    quiescence_max_moves = 3 in 1..=64, step 1.0;
    /// In check, quiet moves are tried until this many moves have been.
    quiescence_evasions = 2 in 1..=64, step 1.0;

    iir_min_depth = 3 in 1..=128, step 1.0;
    iir_reduction = 864 in 0..=2048, step 200.0;
    lmr_min_depth = 2 in 2..=128, step 1.0;
    lmr_unreduced_root_moves = 3 in 1..=6, step 1.0;
    lmr_quiet_base = 987 in -1024..=2048, step 260.0;
    lmr_noisy_base = -301 in -2048..=2048, step 300.0;
    /// Times the binary logarithms of the depth and of the move's number.
    lmr_growth = 182 in 50..=400, step 36.0;
    lmr_cut_node = 1121 in 0..=3072, step 300.0;
    lmr_not_improving = 505 in 0..=2048, step 200.0;
    lmr_noisy_tt_move = 870 in 0..=2048, step 200.0;
    lmr_many_cutoffs = 3 in 0..=8, step 1.0;
    lmr_easy_replies = 598 in 0..=2048, step 200.0;
    lmr_former_pv_failed = 496 in 0..=2048, step 260.0;
    /// For each 128 points that the evaluation lies below alpha.
    lmr_shortfall = 315 in 0..=1024, step 140.0;
    lmr_shortfall_cap = 248 in 50..=1000, step 70.0;
    lmr_pv_relief = 898 in 0..=2048, step 200.0;
    lmr_former_pv_relief = 530 in 0..=2048, step 200.0;
    lmr_deep_entry_relief = 470 in 0..=2048, step 260.0;
    lmr_check_relief = 820 in 0..=2048, step 200.0;
    lmr_killer_relief = 651 in 0..=2048, step 200.0;
    /// What the remaining moves of a PV node lose each time that alpha is raised.
    raised_alpha_reduction = 894 in 0..=2048, step 200.0;
    /// For each 1024 points of history.
    lmr_history_relief = 126 in 0..=400, step 40.0;
    lmr_noisy_history_relief = 145 in 0..=600, step 70.0;
    /// How much deeper than usual a late move with everything in its favour may be searched.
    lmr_max_extension = 296 in 0..=768, step 260.0;
    deeper_research_margin = 67 in 10..=200, step 18.0;
    shallower_research_margin = 6 in 0..=50, step 3.0;

    /// In percent of the iteration's depth.
    extension_reach = 200 in 100..=400, step 30.0;
    check_extension = 300 in 0..=1024, step 100.0;
    only_reply_extension = 1024 in 0..=1024, step 100.0;
    singular_min_depth = 5 in 3..=128, step 1.0;
    singular_depth_slack = 2 in 1..=6, step 1.0;
    /// In percent.
    singular_depth_share = 45 in 30..=70, step 4.0;
    /// In sixteenths of a point for each ply.
    singular_margin = 16 in 4..=64, step 6.0;
    singular_extension = 1015 in 0..=1536, step 160.0;
    double_extension = 2155 in 1024..=2560, step 160.0;
    double_extension_margin = 15 in 0..=100, step 6.0;
    double_extension_limit = 11 in 0..=16, step 2.0;
    triple_extension = 3127 in 2048..=3584, step 160.0;
    triple_extension_margin = 80 in 20..=1000, step 24.0;
    recapture_extension = 755 in 0..=1024, step 200.0;
    negative_extension = 1736 in 0..=3072, step 300.0;
    low_depth_extension = 873 in 0..=1024, step 260.0;
    /// How far below alpha the evaluation must lie for that.
    low_depth_extension_margin = 12 in 0..=200, step 16.0;

    hunt_decided_score = 400 in 0..=30000, step 140.0;
    hunt_check_relief = 2048 in 0..=4096, step 400.0;
    /// How much more the late moves of the side whose king is cornered are reduced.
    hunt_defence_reduction = 1024 in 0..=3072, step 300.0;
    hunt_few_replies = 3 in 0..=20, step 1.0;
    hunt_few_replies_extension = 800 in 0..=1024, step 100.0;

    history_bonus_per_ply = 241 in 40..=500, step 46.0;
    history_bonus_offset = 37 in 0..=300, step 35.0;
    history_bonus_cap = 965 in 400..=4000, step 360.0;
    /// In percent of the bonus.
    history_malus = 104 in 30..=250, step 24.0;
    history_noisy_bonus = 120 in 30..=250, step 28.0;
    history_noisy_malus = 78 in 30..=250, step 28.0;
    /// In percent: each failed move is punished this much less than the one before it.
    history_malus_decay = 14 in 0..=40, step 5.0;
    /// In percent of the bonus, for the move that led to a node where everything failed.
    history_refuter_bonus = 86 in 0..=250, step 28.0;
    /// The same, where that was expected.
    history_expected_refuter_bonus = 9 in 0..=150, step 14.0;
    /// In 64ths.
    history_butterfly_weight = 65 in 16..=160, step 16.0;
    /// In 64ths, for the continuation of the move four plies back.
    history_plan_weight = 33 in 0..=64, step 6.0;
    history_pawn_weight = 52 in 0..=128, step 12.0;
    /// In percent of the bonus, for a stored move that cuts a node off unsearched.
    history_tt_bonus = 90 in 0..=200, step 20.0;
    history_tt_min_depth = 2 in 1..=128, step 1.0;
    /// In percent of the bonus, for a reduced move that has to be searched again.
    history_research_bonus = 62 in 0..=200, step 20.0;
    /// For each point that a move changes the static evaluation by.
    history_per_eval_point = 7 in 0..=16, step 2.0;
    history_eval_cap = 534 in 0..=2000, step 120.0;
    order_victim_weight = 16 in 4..=20, step 2.0;
    order_history_per_see_point = 54 in 8..=200, step 16.0;
    order_escape_bonus = 8312 in 0..=16000, step 1600.0;
    order_danger_malus = 7324 in 0..=16000, step 1600.0;
    order_check_bonus = 5032 in 0..=16000, step 1340.0;

    /// How many more moves a game without a time control is taken to last, at its start and from
    /// move `time_horizon_moves` on.
    time_first_horizon = 32 in 8..=60, step 4.0;
    time_horizon = 17 in 8..=50, step 3.0;
    time_horizon_moves = 36 in 10..=80, step 8.0;
    /// However large the increment, the clock is made to last this many moves.
    time_reserve_moves = 10 in 1..=20, step 2.0;
    time_max_stable_iterations = 6 in 2..=10, step 1.0;
    /// A mate that this many further iterations have not shortened is played at once.
    time_mate_confirmations = 4 in 1..=10, step 1.0;
    /// These are all in percent.
    time_soft_share = 75 in 30..=150, step 12.0;
    time_least_share = 25 in 10..=50, step 4.0;
    time_hard_factor = 450 in 150..=900, step 80.0;
    time_hard_share = 70 in 20..=90, step 8.0;
    time_ponder_bonus = 25 in 0..=60, step 6.0;
    time_effort_base = 210 in 120..=300, step 18.0;
    time_effort_weight = 145 in 0..=200, step 20.0;
    time_unstable = 135 in 100..=250, step 16.0;
    time_per_stable_iteration = 8 in 0..=15, step 2.0;
    time_max_relief = 15 in 0..=40, step 4.0;
    time_max_worry = 50 in 0..=120, step 12.0;
    time_per_point_lost = 1 in 0..=4, step 1.0;
}
