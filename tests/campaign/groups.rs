//! Named groups, and numbered copies.

use crate::fluid::OPENING;
use crate::scene::scenes;

scenes! {
    after OPENING;

    copies_are_numbered_and_stand_as_a_group: "
        add Rat skills=1 --npc --count 3 => 3 characters join as NPCs | Rat 1, Rat 2 and Rat 3
        check rat 2 climb vs 9 --dice 4,4 => actors=Rat 2 | total=9
        check kit hide vs rat --seed 1 => targets=Rat 1,Rat 2,Rat 3
        remove 'rat 2'
        add rat --npc --count 2 => Rat 1, Rat 3, Rat 2 and Rat 4
        undo
        show => /groups/0/members=Rat 1,Rat 3";

    a_group_stands_wherever_the_party_does: "
        group 'Night Watch' lou guard
        check night watch climb vs 9 --seed 1 => /entries/1/actors=Guard
        set 'night watch' athletics=4
        show guard => athletics=4
        check lou climb vs 9 'helpers=night watch' --dice 4,4,4,4 => /dice/3/face=4 | /dice/4=null
        group all kit night watch => Kit, Lou and Guard
        group 'night watch' --end
        show all => /sheets/2/name=Guard
        show night => refused";

    a_group_and_a_character_never_share_a_name: "
        group kit lou => refused | already someone
        add Guard --count 2 => refused | already someone
        group party kit => refused | cannot be a name
        group pair kit lou
        add PAIR => refused | a group's name
        rename guard pair => refused | a group's name
        add Rat --count 0 => refused | 1 to 1000";

    a_group_that_has_lost_everyone_frees_its_name: "
        group watch guard
        remove guard
        check watch climb vs 9 => refused | nobody is called
        add Watch";
}

#[test]
fn names_differ_by_their_letters_and_must_have_some() {
    crate::table::Table::after(OPENING).scene(&format!(
        "add Мой\n add Мои\n show мои => name=Мои\n add Пётр\n show петр => name=Пётр
        add \u{200b} => refused | 1 to 100 letters
        add K\u{200b}it => refused | already someone
        kit study vs general --on {} --seed 1
        kit study vs general --on {} => refused | 100 plain letters",
        "ж".repeat(100),
        "ж".repeat(101)
    ));
}
