//! Text that the model cannot judge is `unsure`, and poor English is still English.

use peerhint::{Reason, Verdict};

use crate::support::DEFAULT;

fn assert_reason(expected: Option<Reason>, texts: &[&str]) {
    let analyses = DEFAULT.analyze_all(texts).unwrap();
    let wrong: Vec<_> = texts
        .iter()
        .zip(&analyses)
        .filter(|(_, analysis)| analysis.reason != expected)
        .map(|(text, analysis)| (text, analysis.reason))
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
    if expected.is_some() {
        assert!(analyses.iter().flat_map(|analysis| &analysis.labels).all(|result| result.verdict == Verdict::Unsure));
    }
}

#[test]
fn other_languages_are_unsure() {
    let texts = [
        "El gráfico no tiene título y la conclusión es muy corta.",
        "Falta la bibliografía.",
        "O texto está bom, mas faltam as referências.",
        "La conclusion manque de clarté.",
        "L'introduction est claire et la structure est logique.",
        "Die Einleitung ist zu lang.",
        "Manca il titolo del grafico.",
        "De inleiding is te lang en de bronnen ontbreken.",
        "Rapporten saknar källor och är svår att läsa.",
        "Brakuje opisu metody badawczej.",
        "Kaynakça eksik ve giriş çok uzun.",
        "Tekstistä puuttuvat lähteet kokonaan.",
        "Laporan ini kurang jelas.",
        "Bài viết thiếu phần kết luận.",
        "В отчёте нет выводов.",
        "图表没有标题。",
        "グラフにタイトルがありません",
        "그래프에 제목이 없습니다",
        "الرسم البياني بلا عنوان",
        "ग्राफ़ में शीर्षक नहीं है",
    ];
    assert_reason(Some(Reason::NotEnglish), &texts);
}

#[test]
fn keyboard_mashing_is_unsure() {
    let texts = [
        "asdfghjkl",
        "asdf asdf asdf",
        "qwerty uiop",
        "aaaaaaaaaa",
        "sdkjfh skdjfh wkejrh",
        "jfkdls;a jfkdlsa",
        "xcvb nmzx qwrt",
        "lkjhgfdsa 123",
        "fjeiwofj woeifj",
    ];
    assert_reason(Some(Reason::Gibberish), &texts);
}

#[test]
fn short_misspelt_and_technical_english_is_judged() {
    let texts = [
        "ok",
        "No",
        "N/A",
        "Typos.",
        "Too wordy",
        "No citations",
        "teh grpah is mising lables",
        "intresting essey, gramar needs wrok",
        "conclution unclaer",
        "Refactor getUserName; nullptr deref in strcpy",
        "user_controller.rb lacks rspec specs",
        "Stoichiometry miscalculated, titration endpoint overshot",
        "The quote \"la vida es sueño\" is never translated.",
        "Los Angeles data missing",
        "De Morgan's law misapplied",
        "gr8 wrk m8",
        "Sooooo good",
        "Missng ER diagram",
        "im confusd",
        "Flask fails",
        "Misspellings thruout manuscrpt",
        "Strengths: rhythm, lengths",
        "α and β are undefined",
        "see https://example.org/xkcd/qwrtz",
    ];
    assert_reason(None, &texts);
}
