//! Every tunable number of the search, declared once with its default and its range.
//!
//! In a normal build they are constants. The `tune` feature makes them UCI options. Margins are in
//! the evaluation's units, and amounts of depth in 1024ths of a ply. A rule is switched off by
//! setting its `max_depth` to 0, or its `min_depth` to 128.

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $min:literal ..= $max:literal;)+) => {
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
                field: |parameters| &mut parameters.$name,
            },)+];

            $(
                $(#[$doc])*
                #[inline(always)]
                pub(super) fn $name(&self) -> i32 {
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
    pub field: fn(&mut Parameters) -> &mut i32,
}

parameters! {
    /// What the root adds to a whole depth, so that fractions round to the nearer ply.
    root_fraction = 512 in 0..=1023;
    aspiration_min_depth = 4 in 1..=128;
    aspiration_width = 14 in 4..=60;
    /// In thousandths of the score.
    aspiration_width_per_score = 30 in 0..=300;
    /// In percent, after each failure.
    aspiration_growth = 50 in 10..=150;

    /// The half-move count at which the evaluation would be damped to nothing.
    fifty_move_horizon = 220 in 120..=500;
    fifty_move_damping_cap = 800 in 200..=4000;
    correction_rate = 130 in 20..=400;
    correction_pawn_weight = 64 in 0..=160;
    correction_piece_weight = 44 in 0..=160;
    correction_move_weight = 48 in 0..=160;

    /// In percent of the learned correction.
    doubt_per_correction = 40 in 0..=150;
    doubt_when_threatened = 14 in 0..=100;
    doubt_after_check = 8 in 0..=100;
    doubt_when_cornered = 1500 in 0..=10000;
    /// In percent of an evaluation's size beyond `doubt_decided_score`.
    doubt_when_decided = 50 in 0..=300;
    doubt_decided_score = 700 in 300..=2000;
    doubt_reduction_cap = 1024 in 0..=3072;
    doubt_reduction = 8 in 0..=40;

    reverse_futility_max_depth = 9 in 0..=16;
    reverse_futility_margin = 68 in 20..=200;
    reverse_futility_improving = 62 in 0..=150;
    /// How far, in percent, a guessed fail-high is pulled back to beta.
    guess_caution = 50 in 0..=100;
    razoring_max_depth = 3 in 0..=8;
    razoring_margin = 260 in 80..=600;
    null_move_min_depth = 3 in 1..=128;
    null_move_margin = 110 in 0..=400;
    null_move_margin_per_ply = 14 in 0..=50;
    null_move_reduction = 4200 in 2048..=6144;
    null_move_reduction_per_ply = 290 in 100..=600;
    null_move_reduction_per_point = 5 in 0..=16;
    null_move_surplus_cap = 600 in 100..=1200;
    null_move_verification_depth = 14 in 4..=128;
    probcut_min_depth = 5 in 2..=128;
    probcut_margin = 190 in 60..=500;
    probcut_reduction = 4096 in 2048..=6144;

    late_move_max_depth = 10 in 0..=20;
    late_move_base = 3 in 0..=12;
    futility_max_depth = 8 in 0..=16;
    futility_base = 90 in 0..=300;
    futility_margin = 85 in 20..=250;
    history_pruning_max_depth = 4 in 0..=10;
    history_pruning_margin = 2600 in 500..=10000;
    exchange_pruning_max_depth = 10 in 0..=20;
    exchange_quiet_margin = 22 in 5..=80;
    exchange_noisy_margin = 95 in 20..=250;
    exchange_check_margin = 200 in 20..=1000;
    /// A very large margin switches this rule off.
    quiescence_futility_margin = 150 in 0..=30000;
    quiescence_exchange_margin = 30 in 0..=2000;

    unguided_min_depth = 4 in 1..=128;
    unguided_reduction = 1024 in 0..=2048;
    reduction_min_depth = 2 in 2..=128;
    reduction_quiet_base = 800 in -1024..=2048;
    reduction_noisy_base = -200 in -2048..=2048;
    /// Times the binary logarithms of the depth and of the move's number.
    reduction_growth = 200 in 50..=400;
    reduction_cut_node = 1400 in 0..=3072;
    reduction_not_improving = 600 in 0..=2048;
    reduction_noisy_table_move = 700 in 0..=2048;
    reduction_easy_replies = 600 in 0..=2048;
    reduction_pv_relief = 600 in 0..=2048;
    reduction_former_pv_relief = 600 in 0..=2048;
    reduction_check_relief = 800 in 0..=2048;
    /// For each 1024 points of history.
    reduction_history_relief = 130 in 0..=400;
    deeper_research_margin = 55 in 10..=200;
    shallower_research_margin = 9 in 0..=50;

    check_extension = 300 in 0..=1024;
    only_reply_extension = 768 in 0..=1024;
    singular_min_depth = 6 in 3..=128;
    singular_depth_slack = 3 in 1..=6;
    /// In sixteenths of a point for each ply.
    singular_margin = 18 in 4..=64;
    singular_extension = 1024 in 0..=1536;
    double_extension = 2048 in 1024..=2560;
    double_extension_margin = 18 in 0..=100;
    double_extension_limit = 8 in 0..=16;
    not_singular_reduction = 1536 in 0..=3072;

    hunt_decided_score = 400 in 0..=30000;
    hunt_check_relief = 2048 in 0..=4096;
    hunt_few_replies = 3 in 0..=20;
    hunt_few_replies_extension = 512 in 0..=1024;

    history_bonus_per_ply = 170 in 40..=500;
    history_bonus_offset = 70 in 0..=300;
    history_bonus_cap = 1600 in 400..=4000;
    /// In percent of the bonus.
    history_malus = 100 in 30..=200;
    /// In percent of the bonus, for the move that led to a node where everything failed.
    history_refuter_bonus = 60 in 0..=200;
    order_victim_weight = 14 in 4..=20;
    order_history_per_exchange_point = 48 in 8..=200;
    order_escape_bonus = 7000 in 0..=16000;
    order_danger_malus = 7000 in 0..=16000;
    order_check_bonus = 4000 in 0..=16000;

    /// How many more moves a game without a time control is taken to last.
    time_horizon = 22 in 8..=50;
    /// However large the increment, the clock is made to last this many moves.
    time_reserve_moves = 10 in 1..=20;
    /// These are all in percent.
    time_soft_share = 75 in 30..=150;
    time_hard_factor = 450 in 150..=900;
    time_hard_share = 70 in 20..=90;
    time_ponder_bonus = 25 in 0..=60;
    time_effort_base = 210 in 120..=300;
    time_effort_weight = 145 in 0..=200;
    time_unstable = 135 in 100..=250;
    time_per_stable_iteration = 8 in 0..=15;
    time_per_point_lost = 1 in 0..=4;
}
