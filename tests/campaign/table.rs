//! A campaign in memory, played through the library.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use rollbook::app::reply::{File, Log};
use rollbook::app::{App, BookFiles, ImportRequest, LogRange, Reply, Request, Seat, World};
use rollbook::{Library, Refusal, Result};
use serde_json::{Value as Json, json};

/// The same time and the same dice on every run.
#[derive(Default)]
struct Rehearsal(AtomicU64);

impl World for Rehearsal {
    fn now(&self) -> u64 {
        0
    }

    fn entropy(&self) -> Result<[u8; 32]> {
        Ok(self.0.fetch_add(1, Ordering::Relaxed).to_le_bytes().repeat(4).try_into().unwrap())
    }
}

pub struct Table {
    pub app: App,
    /// What `import @NAME` reads and `export @NAME` writes.
    files: RefCell<BTreeMap<String, Vec<u8>>>,
}

impl Table {
    fn of(library: Library) -> Self {
        Self { app: App::new(library, None, Rehearsal::default()), files: RefCell::default() }
    }

    pub fn empty() -> Self {
        Self::of(Library::new())
    }

    pub fn after(scene: &str) -> Self {
        let table = Self::empty();
        table.scene(scene);
        table
    }

    /// A new campaign of the book that has this text.
    pub fn with_book(text: &str) -> Self {
        let mut library = Library::new();
        library.add_book("ours", vec![("ours/book.rules".into(), text.into())]).unwrap();
        let table = Self::of(library);
        table.scene("new ours");
        table
    }

    /// Plays on with a new text of that book.
    pub fn use_book(&self, text: &str) {
        let files = vec![("ours/book.rules".into(), text.into())];
        self.run(Request::AddBooks { books: vec![BookFiles { id: "ours".into(), files }] }).unwrap();
        self.run(Request::UseBook { book: "ours".into() }).unwrap();
    }

    pub fn with_sample(book: &str) -> Self {
        let table = Self::empty();
        table
            .run(Request::New { book: book.into(), settings: Default::default(), sample: true, beside: false })
            .unwrap();
        table
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        self.files.borrow_mut().insert(file.to_owned(), bytes.as_ref().to_vec());
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        self.files.borrow()[file].clone()
    }

    pub fn import_of(&self, file: &str) -> ImportRequest {
        ImportRequest { name: file.to_owned(), bytes: self.read(file), ..ImportRequest::default() }
    }

    pub fn run(&self, request: Request) -> Result<Reply> {
        self.app.run(Seat::GameMaster, request)
    }

    pub fn get<T: TryFrom<Reply>>(&self, request: Request) -> T {
        self.app.get(Seat::GameMaster, request).unwrap()
    }

    /// Any line of the prompt, and the three commands that name a book or a file.
    pub fn answer(&self, line: &str) -> Result<Reply> {
        let words: Vec<_> = line.split(' ').map(|word| word.trim_start_matches('@').to_owned()).collect();
        match (words[0].as_str(), &words[1..]) {
            ("new", [book, settings @ ..]) => {
                let settings = rollbook_app::grammar::fields(settings)?;
                self.run(Request::New { book: book.clone(), settings, sample: false, beside: false })
            }
            ("import", [name, rest @ ..]) => {
                self.run(Request::Import(ImportRequest { npc: rest == ["--npc"], ..self.import_of(name) }))
            }
            ("export", [name]) => {
                self.write(name, self.get::<File>(Request::Export { name: name.clone() }).bytes);
                self.run(Request::Latest)
            }
            _ => self.app.run_line(Seat::GameMaster, line),
        }
    }

    /// A line's answer or its refusal. One entry stands alone, as the command prints it.
    pub fn outcome(&self, line: &str) -> Result<Json, Json> {
        match self.answer(line) {
            Ok(Reply::Entries(made)) if made.entries.len() == 1 => Ok(json!(made.entries[0])),
            Ok(reply) => Ok(json!(reply)),
            Err(refusal) => Err(json!(Refusal::from(&refusal))),
        }
    }

    pub fn json(&self, line: &str) -> Json {
        self.outcome(line).unwrap_or_else(|refusal| panic!("{line}: {refusal}"))
    }

    pub fn scene(&self, scene: &str) {
        crate::scene::play(scene, |line| {
            self.outcome(line).map(|json| json.to_string()).map_err(|own| own.to_string())
        });
    }

    pub fn log(&self) -> Vec<Json> {
        let log: Log = self.get(Request::Log { range: LogRange::After(0), who: None });
        log.entries.iter().map(|entry| json!(entry)).collect()
    }

    pub fn export(&self) -> Vec<u8> {
        self.get::<File>(Request::Export { name: "all.json".into() }).bytes
    }

    /// What each key holds once the journal has been replayed, but for the marks that undoing leaves.
    pub fn state(&self) -> BTreeMap<String, Json> {
        let export: Json = serde_json::from_slice(&self.export()).unwrap();
        let changes = export["entries"].as_array().unwrap().iter().flat_map(|own| own["changes"].as_array().unwrap());
        let changes = changes.filter(|change| {
            change[0] != "ends" && ["void", "revealed", "retold"].iter().all(|mark| change[0].get(mark).is_none())
        });
        let mut state: BTreeMap<_, _> = changes.map(|change| (change[0].to_string(), change[2].clone())).collect();
        state.retain(|_, held| !held.is_null());
        state
    }
}
