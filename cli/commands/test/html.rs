//! Test results as one page that needs no other file.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_safe as escape;

use super::trial::Verdict;
use crate::media::Image;
use crate::scenario::Mismatch;

pub fn report(verdicts: &[Verdict]) -> String {
    let (passed, failed): (Vec<&Verdict>, Vec<&Verdict>) =
        verdicts.iter().partition(|verdict| verdict.passed());
    let summary = format!("{} passed, {} failed", passed.len(), failed.len());
    let failures: String = failed.into_iter().map(failure).collect();
    let passes: String = passed.into_iter().map(|verdict| format!("<li>{}</li>\n", name(verdict))).collect();
    let style = include_str!("report.css");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>hunker test: {summary}</title>\n<style>\n{style}</style>\n\
         <h1>{summary}</h1>\n{failures}<ul>\n{passes}</ul>\n</html>\n"
    )
}

fn name(verdict: &Verdict) -> String {
    escape(&verdict.path.to_string_lossy()).into_owned()
}

fn failure(verdict: &Verdict) -> String {
    let text = [verdict.faults.concat().as_str(), &verdict.output].concat();
    let text = anstream::adapter::strip_str(&text).to_string();
    let pictures: String = verdict.mismatches.iter().map(comparison).collect();
    format!(
        "<section>\n<h2>{}</h2>\n<pre>{}</pre>\n{pictures}</section>\n",
        name(verdict),
        escape(text.trim_end())
    )
}

fn comparison(mismatch: &Mismatch) -> String {
    let figure = |(caption, image): (&str, Option<&Image>)| {
        let data = BASE64_STANDARD.encode(image?.to_png());
        Some(format!(
            "<figure><img alt=\"{caption}\" src=\"data:image/png;base64,{data}\"><figcaption>{caption}</figcaption></figure>\n"
        ))
    };
    let images = [mismatch.expected.as_ref(), Some(&mismatch.actual), mismatch.difference.as_ref()];
    let figures: String =
        ["Expected", "Actual", "Difference"].into_iter().zip(images).filter_map(figure).collect();
    let golden = mismatch.golden.to_string_lossy();
    format!("<h3>{}</h3>\n<p>{}</p>\n<div>\n{figures}</div>\n", escape(&golden), escape(&mismatch.reason))
}
