//! Source files as people save them work like the clean file, or get a message that names the cause.

use crate::{Ended, Project};

const CLEAN: &str = "% Un café\nmain :-\n    A = 'crème \\\nbrûlée', atom_length(A, N),\n    write(A-N), nl.\n";
const PRINTED: &str = "crème brûlée-12\n";
const NAME: &str = "mes idées/un café.pl";

fn saved(bytes: &[u8]) -> Project {
    let project = Project::of(&[]);
    ferrolog_cli::files::write(&project.path(NAME), bytes).unwrap();
    project
}

#[test]
fn each_form_runs_and_builds_like_the_clean_file() {
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let forms: [(&str, Vec<u8>); 7] = [
        ("a byte order mark and CRLF", windows.clone().into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("no final newline", CLEAN.trim_end().into()),
        ("tabs", CLEAN.replace("    ", "\t").into()),
        ("UTF-16LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", CLEAN.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Latin-1", CLEAN.chars().map(|character| character as u8).collect()),
    ];
    for ((form, bytes), level) in forms.into_iter().zip(["2", "0", "0", "0"].into_iter().cycle()) {
        let project = saved(&bytes);
        for locale in ["C", "tr_TR.ISO-8859-9"] {
            assert_eq!(
                Ended::of(project.command(&["run", NAME]).env("LC_ALL", locale)),
                Ended::well(PRINTED),
                "{form}"
            );
        }
        assert_eq!(project.ferrolog(&["build", NAME, "-O", level]), Ended::well(""), "{form}");
        assert_eq!(project.execute("un café", &[]), Ended::well(PRINTED), "{form}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let utf32: Vec<u8> = "\u{feff}main.".chars().flat_map(|character| u32::from(character).to_le_bytes()).collect();
    let forms: [(&[u8], &str); 4] = [
        ("main :- write(‘a b’).\n".as_bytes(), "curly quote"),
        (b"main :- write(\x93a\x94).\n", "curly quote"),
        ("main :-\u{a0}true.\n".as_bytes(), "non-breaking space"),
        (&utf32, "UTF-32"),
    ];
    for (bytes, cause) in forms {
        for command in ["run", "build"] {
            let ended = saved(bytes).ferrolog(&[command, NAME]);
            assert!(ended.status == Some(1) && ended.stderr.contains(cause), "{command}: {ended:?}");
        }
    }
}
