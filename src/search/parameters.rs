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

            pub const ALL: &[Parameter] = &[$(Parameter {
                name: stringify!($name),
                default: $default,
                range: $min..=$max,
                step: $step,
                #[cfg(feature = "tune")]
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
pub(crate) struct Parameter {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    /// How far a tuner moves it either way to see what that does.
    pub step: f64,
    #[cfg(feature = "tune")]
    pub field: fn(&mut Parameters) -> &mut i32,
}

parameters! {
    /// What the root adds to a whole depth, so that fractions round to the nearer ply.
    root_fraction = 512 in 0..=1023, step 100.0;
    aspiration_min_depth = 4 in 1..=128, step 1.0;
    aspiration_width = 15 in 4..=60, step 5.0;
    /// In thousandths of the score.
    aspiration_width_per_score = 21 in 0..=300, step 10.0;
    /// In percent, after each failure.
    aspiration_growth = 63 in 10..=150, step 14.0;
    /// In percent of the window, after a fail low.
    aspiration_beta_kept = 40 in 0..=100, step 10.0;
    aspiration_most_plies_saved = 3 in 0..=6, step 1.0;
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
    correction_rate = 152 in 20..=400, step 38.0;
    correction_bonus_cap = 249 in 64..=512, step 44.0;
    correction_pawn_weight = 56 in 0..=160, step 16.0;
    correction_piece_weight = 43 in 0..=160, step 14.0;
    correction_move_weight = 70 in 0..=160, step 16.0;

    /// In percent of the learned correction.
    doubt_per_correction = 39 in 0..=150, step 14.0;
    doubt_when_threatened = 17 in 0..=100, step 10.0;
    doubt_after_check = 18 in 0..=100, step 8.0;
    doubt_when_cornered = 1500 in 0..=10000, step 500.0;
    /// In percent of an evaluation's size beyond `doubt_decided_score`.
    doubt_when_decided = 50 in 0..=300, step 16.0;
    doubt_decided_score = 700 in 300..=2000, step 160.0;
    doubt_reduction_cap = 1077 in 0..=3072, step 300.0;
    doubt_reduction = 10 in 0..=40, step 3.0;

    reverse_futility_max_depth = 9 in 0..=16, step 2.0;
    reverse_futility_margin = 54 in 20..=200, step 18.0;
    /// Times the square of the depth.
    reverse_futility_growth = 2 in 0..=20, step 2.0;
    reverse_futility_improving = 49 in 0..=150, step 16.0;
    /// How far, in percent, a guessed fail-high is pulled back to beta.
    guess_caution = 51 in 0..=100, step 10.0;
    stand_pat_caution = 56 in 0..=100, step 16.0;
    razoring_max_depth = 3 in 0..=8, step 1.0;
    razoring_margin = 244 in 80..=600, step 52.0;
    null_move_min_depth = 1 in 1..=128, step 1.0;
    null_move_margin = 58 in 0..=400, step 36.0;
    null_move_margin_per_ply = 16 in 0..=50, step 5.0;
    null_move_reduction = 4170 in 2048..=6144, step 400.0;
    null_move_reduction_per_ply = 257 in 100..=600, step 50.0;
    null_move_reduction_per_point = 3 in 0..=16, step 2.0;
    null_move_surplus_cap = 612 in 100..=1200, step 120.0;
    null_move_verification_depth = 14 in 4..=128, step 5.0;
    /// In 96ths of the verifying search, in which no further pass is tried.
    null_move_verification_reach = 64 in 24..=96, step 8.0;
    probcut_min_depth = 7 in 2..=128, step 2.0;
    probcut_margin = 187 in 60..=500, step 44.0;
    probcut_reduction = 3732 in 2048..=6144, step 400.0;
    /// How far above beta a shallower stored score must lie to stand in for the ProbCut search.
    probcut_stored_margin = 449 in 100..=1500, step 90.0;
    /// A node that was reduced by this much gets a ply back if the move that led to it gained.
    hindsight_deepening_reduction = 3154 in 1024..=8192, step 600.0;
    /// A reduced node loses another ply if the move that led to it lost this much.
    hindsight_loss_margin = 62 in 0..=1000, step 40.0;
    /// In percent, of a fail-high at one ply; deeper ones are pulled back to beta less.
    fail_high_caution = 58 in 0..=100, step 16.0;

    late_move_max_depth = 10 in 0..=20, step 2.0;
    /// In hundredths of a move: at no depth, and times the square of the depth.
    late_move_base = 294 in 0..=800, step 70.0;
    late_move_growth = 52 in 10..=200, step 14.0;
    late_move_improving_base = 358 in 0..=1200, step 100.0;
    late_move_improving_growth = 125 in 20..=300, step 24.0;
    /// For each 1024 points of history.
    late_move_history_relief = 18 in 0..=100, step 10.0;
    futility_max_depth = 8 in 0..=16, step 2.0;
    futility_base = 46 in 0..=300, step 30.0;
    futility_margin = 63 in 20..=250, step 24.0;
    /// For each 1024 points of history.
    futility_history_relief = 9 in 0..=50, step 5.0;
    capture_futility_max_depth = 6 in 0..=12, step 2.0;
    capture_futility_base = 62 in 0..=500, step 50.0;
    capture_futility_margin = 155 in 20..=400, step 36.0;
    history_pruning_max_depth = 4 in 0..=10, step 1.0;
    history_pruning_margin = 2685 in 500..=10000, step 860.0;
    see_pruning_max_depth = 10 in 0..=20, step 2.0;
    see_quiet_margin = 20 in 5..=80, step 8.0;
    /// For each 1024 points of history.
    see_quiet_history_relief = 8 in 0..=50, step 5.0;
    see_noisy_history_relief = 23 in 0..=100, step 12.0;
    see_noisy_margin = 99 in 20..=250, step 24.0;
    see_check_margin = 200 in 20..=1000, step 60.0;
    /// A very large margin switches this rule off.
    quiescence_futility_margin = 146 in 0..=30000, step 50.0;
    /// In percent: how much of its shortfall beyond that margin a capture must win.
    quiescence_shortfall_share = 6 in 0..=150, step 24.0;
    quiescence_see_margin = 43 in 0..=2000, step 25.0;
    quiescence_most_moves = 3 in 1..=64, step 1.0;

    iir_min_depth = 3 in 1..=128, step 1.0;
    iir_reduction = 817 in 0..=2048, step 200.0;
    lmr_min_depth = 2 in 2..=128, step 1.0;
    lmr_unreduced_root_moves = 3 in 1..=6, step 1.0;
    lmr_quiet_base = 1105 in -1024..=2048, step 260.0;
    lmr_noisy_base = -237 in -2048..=2048, step 300.0;
    /// Times the binary logarithms of the depth and of the move's number.
    lmr_growth = 172 in 50..=400, step 36.0;
    lmr_cut_node = 1150 in 0..=3072, step 300.0;
    lmr_not_improving = 526 in 0..=2048, step 200.0;
    lmr_noisy_tt_move = 894 in 0..=2048, step 200.0;
    lmr_many_cutoffs = 3 in 0..=8, step 1.0;
    lmr_easy_replies = 567 in 0..=2048, step 200.0;
    lmr_former_pv_failed = 398 in 0..=2048, step 260.0;
    /// For each 128 points that the evaluation lies below alpha.
    lmr_shortfall = 304 in 0..=1024, step 140.0;
    lmr_shortfall_cap = 244 in 50..=1000, step 70.0;
    lmr_pv_relief = 791 in 0..=2048, step 200.0;
    lmr_former_pv_relief = 580 in 0..=2048, step 200.0;
    lmr_deep_entry_relief = 467 in 0..=2048, step 260.0;
    lmr_check_relief = 812 in 0..=2048, step 200.0;
    lmr_killer_relief = 627 in 0..=2048, step 200.0;
    /// What the remaining moves of a PV node lose each time that alpha is raised.
    raised_alpha_reduction = 844 in 0..=2048, step 200.0;
    /// For each 1024 points of history.
    lmr_history_relief = 131 in 0..=400, step 40.0;
    lmr_noisy_history_relief = 139 in 0..=600, step 70.0;
    /// How much deeper than usual a late move with everything in its favour may be searched.
    lmr_most_extension = 195 in 0..=768, step 260.0;
    deeper_research_margin = 69 in 10..=200, step 18.0;
    shallower_research_margin = 7 in 0..=50, step 3.0;

    /// In percent of the iteration's depth.
    extension_reach = 200 in 100..=400, step 30.0;
    check_extension = 300 in 0..=1024, step 100.0;
    only_reply_extension = 768 in 0..=1024, step 100.0;
    singular_min_depth = 5 in 3..=128, step 1.0;
    singular_depth_slack = 2 in 1..=6, step 1.0;
    /// In percent.
    singular_depth_share = 47 in 30..=70, step 4.0;
    /// In sixteenths of a point for each ply.
    singular_margin = 16 in 4..=64, step 6.0;
    singular_extension = 1066 in 0..=1536, step 160.0;
    double_extension = 2111 in 1024..=2560, step 160.0;
    double_extension_margin = 17 in 0..=100, step 6.0;
    double_extension_limit = 10 in 0..=16, step 2.0;
    triple_extension = 3192 in 2048..=3584, step 160.0;
    triple_extension_margin = 82 in 20..=1000, step 24.0;
    recapture_extension = 633 in 0..=1024, step 200.0;
    negative_extension = 1605 in 0..=3072, step 300.0;
    low_depth_extension = 765 in 0..=1024, step 260.0;
    /// How far below alpha the evaluation must lie for that.
    low_depth_extension_margin = 7 in 0..=200, step 16.0;

    hunt_decided_score = 400 in 0..=30000, step 140.0;
    hunt_check_relief = 2048 in 0..=4096, step 400.0;
    hunt_few_replies = 3 in 0..=20, step 1.0;
    hunt_few_replies_extension = 512 in 0..=1024, step 100.0;

    history_bonus_per_ply = 235 in 40..=500, step 46.0;
    history_bonus_offset = 61 in 0..=300, step 35.0;
    history_bonus_cap = 1069 in 400..=4000, step 360.0;
    /// In percent of the bonus.
    history_malus = 101 in 30..=250, step 24.0;
    history_noisy_bonus = 118 in 30..=250, step 28.0;
    history_noisy_malus = 86 in 30..=250, step 28.0;
    /// In percent: each failed move is punished this much less than the one before it.
    history_malus_decay = 14 in 0..=40, step 5.0;
    /// In percent of the bonus, for the move that led to a node where everything failed.
    history_refuter_bonus = 79 in 0..=250, step 28.0;
    /// The same, where that was expected.
    history_expected_refuter_bonus = 9 in 0..=150, step 14.0;
    /// In 64ths.
    history_butterfly_weight = 60 in 16..=160, step 16.0;
    /// In 64ths, for the continuation of the move four plies back.
    history_plan_weight = 34 in 0..=64, step 6.0;
    history_pawn_weight = 54 in 0..=128, step 12.0;
    /// In percent of the bonus, for a stored move that cuts a node off unsearched.
    history_tt_bonus = 102 in 0..=200, step 20.0;
    history_tt_min_depth = 2 in 1..=128, step 1.0;
    /// In percent of the bonus, for a reduced move that has to be searched again.
    history_research_bonus = 57 in 0..=200, step 20.0;
    /// For each point that a move changes the static evaluation by.
    history_per_eval_point = 6 in 0..=16, step 2.0;
    history_eval_cap = 527 in 0..=2000, step 120.0;
    order_victim_weight = 16 in 4..=20, step 2.0;
    order_history_per_see_point = 52 in 8..=200, step 16.0;
    order_escape_bonus = 8021 in 0..=16000, step 1600.0;
    order_danger_malus = 6862 in 0..=16000, step 1600.0;
    order_check_bonus = 3955 in 0..=16000, step 1340.0;

    /// How many more moves a game without a time control is taken to last, at its start and from
    /// move `time_horizon_moves` on.
    time_first_horizon = 32 in 8..=60, step 4.0;
    time_horizon = 17 in 8..=50, step 3.0;
    time_horizon_moves = 36 in 10..=80, step 8.0;
    /// However large the increment, the clock is made to last this many moves.
    time_reserve_moves = 10 in 1..=20, step 2.0;
    time_most_stable_iterations = 6 in 2..=10, step 1.0;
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
    time_most_relief = 15 in 0..=40, step 4.0;
    time_most_worry = 50 in 0..=120, step 12.0;
    time_per_point_lost = 1 in 0..=4, step 1.0;
}
