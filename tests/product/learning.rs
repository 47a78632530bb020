//! `caponier learn`, and what `train` does with a checkpoint.

use std::fs;
use std::process::Child;

use crate::support::{failure, output, sample, start_and_wait, words};

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn learning_goes_on_after_a_kill_and_takes_in_other_games() {
    let folder = tempfile::tempdir().unwrap();
    let (here, run) = (folder.path(), folder.path().join("run"));
    let learn = "learn run --nodes 20 --minutes 0.001 --threads 1 --hours";
    let journal = || fs::read_to_string(run.join("journal.json")).unwrap_or_default();
    let first = start_and_wait(here, &words("learn run --hours 1 --threads 1"), || {
        run.join("rounds.svg").exists()
    });
    assert!(failure(here, &words("learn run --hours 1")).contains("another run"));
    kill(first);
    fs::copy(sample("games-v1.cpg"), run.join("games/elsewhere.cpg")).unwrap();
    fs::write(run.join("games/notes.txt"), "no games").unwrap();
    let stage = "\"stage\":\"training\"";
    kill(start_and_wait(here, &words(&format!("{learn} 1")), || journal().contains(stage)));
    let table = output(here, &words(&format!("{learn} 0.00001")));
    assert!(
        table.contains("\n    1 ")
            && table.starts_with(&fs::read_to_string(run.join("rounds.txt")).unwrap()),
        "{table}"
    );
    assert!(journal().contains("elsewhere.cpg") && !journal().contains("notes.txt"));
    let [best, anchor] = ["best.nnue", "anchor.nnue"].map(|name| fs::read(run.join(name)).unwrap());
    assert!(best != anchor && run.join("best.checkpoint").exists());
    // So short a round may leave every rounded weight as it was, so the best network will not do here.
    output(here, &words("datagen few.cpg --positions 500 --nodes 10 --threads 1"));
    output(here, &words("train few.cpg -o other.nnue --epochs 1"));
    let refusal = failure(here, &words("learn run --hours 1 --start other.nnue"));
    assert!(refusal.contains("began from another network"), "{refusal}");
}

#[test]
fn a_match_undoes_a_real_decline() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    fs::create_dir(here.join("networks")).unwrap();
    // The sample has come to its match, and lost the first 20 pairs of it.
    fs::copy(sample("journal-v2.json"), here.join("journal.json")).unwrap();
    output(here, &words("datagen few.cpg --positions 500 --nodes 10 --threads 1"));
    output(here, &words("train few.cpg -o networks/round-0002.nnue --epochs 1"));
    fs::copy(here.join("networks/round-0002.nnue"), here.join("best.nnue")).unwrap();
    fs::copy(env!("CAPONIER_NETWORK"), here.join("anchor.nnue")).unwrap();
    let table = output(here, &words("learn . --hours 2 --games 42 --threads 1"));
    assert!(table.lines().nth(2).unwrap().ends_with(", undone"), "{table}");
    fs::write(here.join("judged.txt"), "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 | 0.9\n").unwrap();
    let errors = output(here, &words("yardstick judged.txt best.nnue"));
    let rows: Vec<_> = errors.lines().skip(1).map(|row| &row[..40]).collect();
    assert_eq!(rows[0], rows[1], "the best network is the anchor again");
}

#[test]
fn a_seed_adds_no_game_twice_and_a_curve_is_fitted_only_to_its_own_network() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let datagen = words("datagen a.cpg --positions 200 --nodes 10 --threads 1 --seed 1");
    output(here, &datagen);
    let once = fs::read(here.join("a.cpg")).unwrap();
    output(here, &datagen);
    let twice = fs::read(here.join("a.cpg")).unwrap();
    assert!(twice.len() > once.len());
    assert_eq!(twice.windows(120).filter(|bytes| **bytes == once[..120]).count(), 1);
    output(here, &words("train a.cpg -o other.nnue --epochs 1"));
    assert!(failure(here, &words("wdl a.cpg --network other.nnue")).contains("another network"));
    output(here, &words("wdl a.cpg --check"));
}

#[test]
fn a_journal_of_format_version_1_still_reads() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(sample("journal-v1.json"), folder.path().join("journal.json")).unwrap();
    let table = output(folder.path(), &words("learn . --hours 0.5"));
    let row: Vec<_> = table.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(
        row[..9],
        ["1", "0.50", "80%", "400", "5000000", "4900000", "-2.0%", "600", "-11.6"]
    );
}

#[test]
fn a_checkpoint_is_resumed_only_by_the_run_that_wrote_it() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    for (name, seed) in [("a.cpg", 1), ("b.cpg", 2)] {
        output(
            here,
            &words(&format!("datagen {name} --positions 600 --nodes 10 --threads 1 --seed {seed}")),
        );
    }
    let train = |rest: &str| format!("train -o n.nnue --epochs 40 --threads 1 {rest}");
    kill(start_and_wait(here, &words(&train("a.cpg")), || here.join("n.nnue.checkpoint").exists()));
    for (rest, cause) in [
        ("b.cpg", "other games"),
        ("a.cpg --warm-start", "another start"),
        ("a.cpg --width 128", "another shape"),
        ("a.cpg --rate 0.5", "other settings"),
    ] {
        assert!(failure(here, &words(&train(rest))).contains(cause), "{cause}");
    }
    output(here, &words(&train("a.cpg")));
    assert!(failure(here, &words("train a.cpg -o missing/n.nnue")).contains("missing"));
    assert!(failure(here, &words("train a.cpg -o w.nnue --width 100")).contains("multiple of 128"));
}
