//! Connections that only take up room.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::Table;

fn idle_and_half_sent(table: &Table, count: usize) -> Vec<TcpStream> {
    let head = format!("POST {}/api/command HTTP/1.1\r\nHost: {}\r\n", table.invitation.path, table.gm.host);
    let beginnings = [String::new(), head.clone(), head + "Content-Length: 100\r\n\r\n{"];
    let begun = |beginning: &String| {
        let mut stream = TcpStream::connect(&table.gm.host).unwrap();
        stream.write_all(beginning.as_bytes()).unwrap();
        stream
    };
    beginnings.iter().cycle().take(count).map(begun).collect()
}

#[cfg(unix)]
#[test]
fn more_idle_connections_than_the_table_may_open_files_do_not_stop_it() {
    let table = Table::with_file_limit(128);
    table.gm.post("/api/start", serde_json::json!({ "book": "earthdawn", "sample": true })).ok();
    let (mut stream, _) = table.gm.listen("", &[]);
    let mut idle = idle_and_half_sent(&table, 150);
    table.gm.say("wait 1h");
    assert!(stream.entry().data.contains("1 hour later"));
    // The newest is still open, so the table did not just outwait them.
    let newest = idle.last_mut().unwrap();
    newest.set_nonblocking(true).unwrap();
    assert_eq!(newest.read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn an_idle_or_half_sent_connection_is_closed() {
    let table = Table::empty();
    let mut answered = TcpStream::connect(&table.gm.host).unwrap();
    write!(answered, "GET /dice HTTP/1.1\r\nHost: {}\r\n\r\n", table.gm.host).unwrap();
    for mut stream in idle_and_half_sent(&table, 3).into_iter().chain([answered]) {
        stream.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
}
