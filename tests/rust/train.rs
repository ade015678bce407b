//! `peerhint train`, on the example data and with tiny pretrained models.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Stdio;

use peerhint::file::ModelFile;
use peerhint::train::{METHODS, Method};

use crate::support::{Scratch, assert_refused, command, json, stdout};

const EXAMPLES: &str = "examples/reviews.csv";
const TINY_BERT: &str = "tests/fixtures/encoders/bert";
const SVM: &[&str] = &["--method", "svm"];
const HAN: &[&str] =
    &["--method", "han", "--encoder", TINY_BERT, "--set", "epochs=10,patience=10,batch=8,dropout=0.1,word-units=16"];
const ENCODER: &[&str] =
    &["--method", "encoder", "--encoder", TINY_BERT, "--set", "epochs=20,patience=20,batch=8,rate=0.01,dropout=0"];

/// Settings with which a method can learn from so few comments, and from an encoder that knows nothing.
fn small_settings(method: &Method) -> Vec<&'static str> {
    let has = |name: &str| method.own_settings().any(|setting| setting.name == name);
    let settings = match method.name {
        "encoder" => return ENCODER.to_vec(),
        "embedding-svm" | "embedding-logistic" => "c=1",
        _ if has("epochs") => "epochs=15,patience=15,batch=8,rate=0.01,dropout=0,head-dropout=0",
        _ => "min-comments=3",
    };
    vec!["--method", method.name, "--encoder", TINY_BERT, "--set", settings]
}

fn train(file: &str, options: &[&[&str]], model: &str) -> String {
    stdout(&[&["train", file, "-o", model], &options.concat()[..]].concat())
}

fn probability(model: &str, label: &str, text: &str) -> f64 {
    json(&["check", text, "--json", "--model", model])["labels"][label]["probability"].as_f64().unwrap()
}

/// Comments that any method can sort. `problem` follows the adjective and `visual` the noun, and each row lacks one.
fn simple_tags(scratch: &Scratch) -> String {
    let mut csv = "text,problem,visual\n".to_owned();
    for (noun, visual) in [("graph", 1), ("figure", 1), ("table", 1), ("essay", 0), ("thesis", 0), ("method", 0)] {
        for (adjective, problem) in
            [("wrong", 1), ("missing", 1), ("unclear", 1), ("good", 0), ("great", 0), ("strong", 0)]
        {
            for (at, opening) in
                ["the", "your", "this", "i think the", "overall the", "that", "here the", "so the"].iter().enumerate()
            {
                let tags = if at % 2 == 0 { format!("{problem},") } else { format!(",{visual}") };
                csv += &format!("{opening} {noun} is {adjective},{tags}\n");
            }
        }
    }
    scratch.write("simple.csv", csv)
}

#[test]
fn every_method_learns_two_partly_tagged_labels_and_repeats_itself() {
    let scratch = Scratch::new();
    let (tags, labels) = (simple_tags(&scratch), &["--label", "problem,visual"][..]);
    let [first, again, other] = ["first.phm", "again.phm", "other.phm"].map(|name| scratch.path(name));
    for method in METHODS {
        let settings = small_settings(method);
        assert!(train(&tags, &[&settings, labels], &first).starts_with("On held-out comments"));
        let results = json(&["evaluate", &tags, "--model", &first, "--json"]);
        // The mean state of a random encoder, 16 wide, keeps only part of what was said.
        let floor = if method.name.starts_with("embedding") || method.name == "bert-sentence" { 0.7 } else { 0.9 };
        for label in ["problem", "visual"] {
            let accuracy = results["labels"][label]["accuracy"].as_f64().unwrap();
            assert!(accuracy > floor, "{} on {label}: {accuracy}", method.name);
        }
        train(&tags, &[&settings, labels], &again);
        assert!(fs::read(&first).unwrap() == fs::read(&again).unwrap(), "{}", method.name);
    }
    train(&tags, &[ENCODER, labels, &["--seed", "2"]], &other);
    let checksum = |model: &str| ModelFile::open(&fs::read(model).unwrap()).unwrap().header.checksum;
    assert_ne!(checksum(&first), checksum(&other));
    assert_eq!(scratch.names(), ["again.phm", "first.phm", "other.phm", "simple.csv"]);
}

/// Vectors in which "dreadful" and "superb", which no tagged comment uses, lie with their kin.
fn glove() -> String {
    let groups = [
        "wrong missing unclear dreadful",
        "good great strong superb",
        "graph figure table",
        "essay thesis method",
        "the is",
    ];
    let line = |(group, word): (usize, &str)| {
        format!("{word} {}\n", (0..6).map(|at| if at == group { "1.0" } else { "0.0" }).collect::<Vec<_>>().join(" "))
    };
    groups
        .iter()
        .enumerate()
        .flat_map(|(group, words)| words.split(' ').map(move |word| (group, word)))
        .map(line)
        .collect()
}

#[test]
fn glove_vectors_carry_over_to_unseen_words() {
    let scratch = Scratch::new();
    let (vectors, model) = (scratch.write("glove.txt", glove()), scratch.path("han.phm"));
    train(&simple_tags(&scratch), &[&["--vectors", &vectors, "--set", "batch=8,table-rate=0"]], &model);
    assert!(probability(&model, "problem", "the essay is dreadful") > 0.8);
    assert!(probability(&model, "problem", "the essay is superb") < 0.2);
}

#[test]
fn vectors_come_from_a_hub_once_and_then_from_the_cache() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [("glove.6B.50d.txt", "not these".to_owned()), ("glove.6B.100d.txt", glove())] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let (zip, hub) = (zip.finish().unwrap().into_inner(), TcpListener::bind("127.0.0.1:0").unwrap());
    let endpoint = format!("http://{}", hub.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let (mut stream, _) = hub.accept().unwrap();
        let request: Vec<_> =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", zip.len()).unwrap();
        stream.write_all(&zip).unwrap();
        request[0].clone()
    });

    let scratch = Scratch::new();
    for _ in 0..2 {
        let mut train = command(&[
            "train",
            EXAMPLES,
            "--vectors",
            "stanfordnlp/glove",
            "--set",
            "epochs=1",
            "-o",
            &scratch.path("han.phm"),
        ]);
        let output = train
            .env("HF_ENDPOINT", &endpoint)
            .env("NO_PROXY", "*")
            .env("PEERHINT_CACHE", scratch.path("cache"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(server.join().unwrap(), "GET /stanfordnlp/glove/resolve/main/glove.6B.zip HTTP/1.1");
}

#[test]
fn a_teacher_passes_on_words_that_only_unlabelled_text_holds() {
    let scratch = Scratch::new();
    let line = |at: usize| format!("part {at} is {}\n", if at.is_multiple_of(2) { "confusing" } else { "excellent" });
    let unlabelled = scratch.write("more.csv", "text\n".to_owned() + &(0..200).map(line).collect::<String>());
    let (tags, model) = (simple_tags(&scratch), scratch.path("student.phm"));
    for method in [SVM, HAN] {
        train(
            &tags,
            &[method, &["--teacher", "default", "--unlabelled", &unlabelled, "--set", "variations=20"]],
            &model,
        );
        assert!(
            probability(&model, "problem", "it is confusing") > probability(&model, "problem", "it is excellent") + 0.5,
            "{method:?}"
        );
    }
}

#[test]
fn adapting_the_default_adds_a_label_and_keeps_the_others() {
    let scratch = Scratch::new();
    let model = scratch.path("course.phm");
    let printed = train(&simple_tags(&scratch), &[&["--from", "default", "--label", "problem,visual"]], &model);
    assert!(printed.contains("before:") && printed.contains("after:") && printed.contains("visual"), "{printed}");
    assert!(
        probability(&model, "visual", "your figure is good") > 0.7
            && probability(&model, "visual", "your essay is good") < 0.3
    );
    let accuracy = |model: &str, label: &str| {
        json(&["evaluate", EXAMPLES, "--model", model, "--json"])["labels"][label]["accuracy"].as_f64().unwrap()
    };
    for label in ["problem", "suggestion", "harsh"] {
        assert!(accuracy(&model, label) > accuracy("default", label) - 0.03, "{label}");
    }
}

#[test]
fn a_model_of_another_language_judges_that_language() {
    let scratch = Scratch::new();
    let rows: String =
        (0..40).map(|at| format!("Falta la fuente del punto {at},1\nEl punto {at} es muy bueno,0\n")).collect();
    let model = scratch.path("curso.phm");
    train(&scratch.write("etiquetas.csv", format!("text,problem\n{rows}")), &[], &model);
    assert_eq!(json(&["check", "Falta la fuente", "--json", "--model", &model])["labels"]["problem"]["verdict"], "yes");
}

#[test]
fn a_killed_run_leaves_no_model_and_resumes_to_the_same_bytes() {
    let scratch = Scratch::new();
    let (whole, resumed) = (scratch.path("whole.phm"), scratch.path("resumed.phm"));
    let args = [&["train", EXAMPLES, "-o", &resumed], ENCODER].concat();
    let mut child = command(&args).args(["--checkpoint-every", "0"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    notes.find(|line| line.as_ref().unwrap().starts_with("epoch 2 ")).unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!fs::exists(&resumed).unwrap());

    assert!(String::from_utf8_lossy(&command(&args).output().unwrap().stderr).contains("resuming at epoch"));
    train(EXAMPLES, &[ENCODER], &whole);
    assert!(fs::read(whole).unwrap() == fs::read(&resumed).unwrap());
    assert!(!fs::exists(resumed + ".checkpoint").unwrap());
}

#[test]
fn a_word_from_under_three_comments_stays_out_of_the_file() {
    let scratch = Scratch::new();
    let rare = "Quillfeather forgot the title.,1,0,0,0,plain\n".repeat(9)
        + "Ask Quillfeather. Quillfeather knows.,0,0,0,0,plain\n";
    let (tags, model) =
        (scratch.write("tags.csv", fs::read_to_string(EXAMPLES).unwrap() + &rare), scratch.path("model.phm"));
    for (method, list) in [(SVM, "terms"), (HAN, "vocabulary")] {
        train(&tags, &[method, &["--teacher", "svm", "--set", "variations=500"]], &model);
        let bytes = fs::read(&model).unwrap();
        let words: BTreeSet<_> = ModelFile::open(&bytes).unwrap().text(list).unwrap().split_whitespace().collect();
        assert!(words.contains("paragraph") && !words.contains("quillfeather"), "{method:?}");
    }
}

#[test]
fn refusals_name_the_cause_and_write_nothing() {
    let scratch = Scratch::new();
    let wordless = scratch.write("wordless.csv", "text,problem\n👍,0\n?,1\n");
    let one_class = scratch.write("one.csv", "text,problem\nNo title.,1\nNo units.,1\n");
    let model = scratch.path("model.phm");
    let cases: [(&[&str], &str); 10] = [
        (&[&wordless], "nothing to learn"),
        (&[&one_class], "\"problem\" has only one class"),
        (&[EXAMPLES, "--label", "useful"], "useful"),
        (&[EXAMPLES, "--method", "magic"], "svm, sgd, logistic"),
        (&[EXAMPLES, "--method", "svm", "--set", "epochs=2"], "It has: c, ngrams"),
        (&[EXAMPLES, "--method", "han", "--set", "epochs=0.5"], "a whole number from 1"),
        (&[EXAMPLES, "--vectors", "Cargo.toml"], "Cargo.toml: line 1"),
        (&[EXAMPLES, "--encoder", "src"], "it has no config.json"),
        (&[EXAMPLES, "--from", "svm"], "only a han model"),
        (&[EXAMPLES, "--encoder", TINY_BERT, "--set", "rate=100"], "diverged"),
    ];
    for (args, cause) in cases {
        assert_refused(&[&["train", "-o", &model], args].concat(), cause);
    }
    assert_refused(&["train", &one_class, "-o", &one_class], "overwrite");
    assert_eq!(scratch.names(), ["one.csv", "wordless.csv"]);
}
