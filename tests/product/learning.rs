//! `caponier learn`, and what `train` does with a checkpoint.

use std::fs;
use std::process::Child;

use crate::support::{failure, output, sample, start_and_wait, words};

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn learning_goes_on_after_a_kill_in_any_stage_and_takes_in_other_games() {
    let folder = tempfile::tempdir().unwrap();
    let (here, run) = (folder.path(), folder.path().join("run"));
    let learn = "learn run --nodes 20 --minutes 0.001 --games 2 --threads 1 --hours";
    let journal = || fs::read_to_string(run.join("journal.json")).unwrap_or_default();
    let first = start_and_wait(here, &words("learn run --hours 1 --threads 1"), || {
        run.join("rounds.svg").exists()
    });
    assert!(failure(here, &words("learn run --hours 1")).contains("another run"));
    kill(first);
    fs::copy(sample("games-v1.cpg"), run.join("games/elsewhere.cpg")).unwrap();
    fs::write(run.join("games/notes.txt"), "no games").unwrap();
    for stage in ["\"stage\":\"training\"", "\"stage\":\"match\""] {
        kill(start_and_wait(here, &words(&format!("{learn} 1")), || journal().contains(stage)));
    }
    let table = output(here, &words(&format!("{learn} 0.00001")));
    assert!(
        table.contains("\n    1 ")
            && table.starts_with(&fs::read_to_string(run.join("rounds.txt")).unwrap()),
        "{table}"
    );
    assert!(journal().contains("elsewhere.cpg"));
    let [best, candidate] =
        ["best.nnue", "networks/round-0001.nnue"].map(|name| fs::read(run.join(name)).unwrap());
    assert_eq!(best == candidate, table.lines().nth(1).unwrap().contains(" yes "), "{table}");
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
