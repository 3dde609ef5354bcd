use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only so that a test that would hang fails instead.
const PATIENCE: Duration = Duration::from_secs(120);

/// A running `rollbook serve`, in a folder of its own.
pub struct Table {
    server: Child,
    pub folder: TempDir,
    pub gm: Link,
    pub invitation: Link,
    /// What it printed as it started.
    pub announced: Value,
}

/// A seat's address, or with an empty path a stranger's.
#[derive(Clone)]
pub struct Link {
    pub host: String,
    pub path: String,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

pub struct Stream(BufReader<TcpStream>);

#[derive(Debug, Default, PartialEq)]
pub struct Event {
    pub name: String,
    pub id: Option<u64>,
    pub data: String,
}

pub fn rollbook(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollbook"));
    command.current_dir(folder).env_remove("ROLLBOOK_CAMPAIGN").env_remove("ROLLBOOK_BOOKS");
    command
}

fn serve(mut command: Command, port: &str, options: &[&str]) -> (Child, [Link; 2], Value) {
    let mut server =
        command.args(["serve", "--json", "--port", port]).args(options).stdout(Stdio::piped()).spawn().unwrap();
    let announced: Value = serde_json::Deserializer::from_reader(server.stdout.take().unwrap())
        .into_iter()
        .next()
        .expect("the table starts")
        .unwrap();
    // Whatever address it announces, tests reach it only on loopback.
    let link = |name: &str| {
        let (origin, token) = announced[name].as_str().unwrap().split_once("/t/").unwrap();
        let port = if port == "0" { origin.rsplit(':').next().unwrap() } else { port };
        Link { host: format!("127.0.0.1:{port}"), path: format!("/t/{token}") }
    };
    (server, [link("game_master"), link("invitation")], announced)
}

impl Table {
    pub fn in_folder(folder: TempDir, options: &[&str]) -> Self {
        let (server, [gm, invitation], announced) = serve(rollbook(&folder), "0", options);
        Self { server, folder, gm, invitation, announced }
    }

    #[cfg(unix)]
    pub fn with_file_limit(files: usize) -> Self {
        let (folder, mut shell) = (TempDir::new().unwrap(), Command::new("/bin/sh"));
        let script = format!("ulimit -n {files}; exec \"$@\"");
        shell.env_clear().current_dir(&folder).args(["-c", &script, "sh", env!("CARGO_BIN_EXE_rollbook")]);
        let (server, [gm, invitation], announced) = serve(shell, "0", &[]);
        Self { server, folder, gm, invitation, announced }
    }

    pub fn path(&self, file: &str) -> std::path::PathBuf {
        self.folder.path().join(file)
    }

    pub fn empty() -> Self {
        Self::in_folder(TempDir::new().unwrap(), &[])
    }

    pub fn sample(book: &str) -> Self {
        let table = Self::empty();
        table.gm.post("/api/start", json!({ "book": book, "sample": true })).ok();
        table
    }

    /// Kills the server with no warning, and starts it again on its port.
    pub fn restart(&mut self, options: &[&str]) {
        self.stop();
        (self.server, [self.gm, self.invitation], self.announced) =
            serve(rollbook(&self.folder), self.gm.port(), options);
    }

    fn stop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }

    pub fn stranger(&self) -> Link {
        self.gm.with_path(String::new())
    }

    pub fn seat(&self, name: &str) -> Link {
        let taken = self.invitation.post("/api/seats", json!({ "do": "take", "name": name })).ok();
        self.gm.with_path(format!("/t/{}", taken["token"].as_str().unwrap()))
    }

    pub fn allow(&self, name: &str, edits: bool, overrules: bool) {
        self.gm.post("/api/seats", json!({ "do": "allow", "name": name, "edits": edits, "overrules": overrules })).ok();
    }

    /// Runs a command of the program beside the server.
    pub fn terminal(&self, line: &str) -> String {
        let output = rollbook(&self.folder).args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Link {
    pub fn with_path(&self, path: String) -> Self {
        Self { host: self.host.clone(), path }
    }

    pub fn port(&self) -> &str {
        self.host.rsplit(':').next().unwrap()
    }

    pub fn token(&self) -> &str {
        &self.path["/t/".len()..]
    }

    /// HTTP/1.0, so that an answer comes as plain bytes up to the end of the connection.
    pub fn open(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> TcpStream {
        let mut head = format!("{method} {}{path} HTTP/1.0\r\nContent-Length: {}\r\n", self.path, body.len());
        let own = [("Host", self.host.as_str())].into_iter().filter(|_| headers.iter().all(|own| own.0 != "Host"));
        head.extend(own.chain(headers.iter().copied()).map(|(name, value)| format!("{name}: {value}\r\n")));
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // The server may refuse a long body before it has all been sent.
        let _ = stream.write_all(&[head.as_bytes(), b"\r\n", body].concat());
        stream
    }

    /// It asks again while the table is too busy, since on a quick machine any test may ask faster than a link may.
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let ask = || Answer::read(self.open(method, path, headers, body));
        patiently(ask, |answer| answer.status == 429)
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, &[], body.to_string().as_bytes())
    }

    pub fn try_line(&self, line: &str) -> Answer {
        self.post("/api/command", json!({ "line": line }))
    }

    /// The first entry that a command makes.
    #[track_caller]
    pub fn say(&self, line: &str) -> Value {
        let answer = self.try_line(line);
        assert_eq!(answer.status, 200, "{line}: {}", answer.body);
        answer.json()["entries"][0].clone()
    }

    pub fn log(&self) -> Vec<Value> {
        serde_json::from_value(self.get("/api/log").ok()["entries"].take()).unwrap()
    }

    /// It returns once the stream has caught up, which its first pulse shows.
    pub fn listen(&self, query: &str, headers: &[(&str, &str)]) -> (Stream, Vec<Event>) {
        let ask = || {
            let mut stream = BufReader::new(self.open("GET", &format!("/api/events{query}"), headers, b""));
            let head: Vec<_> = (&mut stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            (Stream(stream), head)
        };
        let (mut stream, head) = patiently(ask, |(_, head)| head[0].contains(" 429 "));
        assert!(head.contains(&"content-type: text/event-stream".to_owned()), "{head:?}");
        let first = std::iter::from_fn(|| stream.any_event()).take_while(|event| event.name != "pulse").collect();
        (stream, first)
    }
}

impl Answer {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A connection that is closed on an unread body ends with a reset, after the answer.
        let ended = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("no answer: {ended:?}"));
        Self { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {}", self.body))
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.json()
    }

    #[track_caller]
    pub fn page(self) -> String {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    #[track_caller]
    pub fn refused(&self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "{} {}", self.status, self.body);
    }
}

impl Stream {
    /// Reads as the standard has browsers read: `data` lines are joined, and a block with none is no event.
    fn any_event(&mut self) -> Option<Event> {
        let (mut event, mut data) = (Event::default(), Vec::new());
        for line in (&mut self.0).lines() {
            let line = line.unwrap();
            match line.split_once(':').map(|(field, value)| (field, value.strip_prefix(' ').unwrap_or(value))) {
                Some(("event", name)) => event.name = name.to_owned(),
                Some(("id", id)) => event.id = Some(id.parse().unwrap()),
                Some(("data", text)) => data.push(text.to_owned()),
                Some(("retry", delay)) => assert_eq!(delay, "1000"),
                None if line.is_empty() && data.is_empty() => {}
                None if line.is_empty() => return Some(Event { data: data.join("\n"), ..event }),
                _ => panic!("a stray line in the stream: {line}"),
            }
        }
        None
    }

    /// The events up to and with the next entry.
    pub fn until_entry(&mut self) -> Vec<Event> {
        let mut events: Vec<Event> = Vec::new();
        while events.last().is_none_or(|event| event.name != "entry") {
            events.push(self.next().expect("the stream goes on"));
        }
        events
    }

    pub fn entry(&mut self) -> Event {
        self.until_entry().pop().unwrap()
    }
}

/// Pulses come by the computer's clock, and are passed over.
impl Iterator for Stream {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        std::iter::from_fn(|| self.any_event()).find(|event| event.name != "pulse")
    }
}

impl Event {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.data).unwrap()
    }
}

/// The values of one field of each thing in a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|one| &one[field]).collect()
}

fn patiently<T>(ask: impl Fn() -> T, is_busy: impl Fn(&T) -> bool) -> T {
    let start = Instant::now();
    loop {
        match ask() {
            answer if is_busy(&answer) && start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(100)),
            answer => return answer,
        }
    }
}
