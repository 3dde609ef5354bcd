use crate::earthdawn::OPENING;
use crate::table::Table;

#[test]
fn the_prompt_takes_a_check_without_its_command_and_goes_on_after_a_refusal() {
    let table = Table::after(OPENING);
    let lines = "add T'skrang social_defense=4 --npc\nnobody fishing\n\nana flirting vs t'skrang -1 --dice 7\n2d6\nquit\nundo\n";
    let ran = table.run_with("play", lines);
    assert_eq!((ran.status, ran.errors.lines().count()), (Some(0), 1), "{ran:?}");
    assert!(ran.errors.contains("nobody is called `nobody`") && ran.out.contains("2d6: "), "{ran:?}");
    let last = table.log().pop().unwrap();
    assert_eq!((&last["targets"][0], &last["inputs"]["bonus"]), (&"T'skrang".into(), &(-1).into()));
}

#[test]
fn the_prompt_asks_for_real_dice() {
    let table = Table::after(OPENING);
    table.run_with("play", "ana fishing vs 5 --hand\n12\n3\nwait 1h\n");
    let log = table.log();
    assert_eq!((&log[log.len() - 2]["total"], &log[log.len() - 1]["kind"]), (&15.into(), &"wait".into()));
}
