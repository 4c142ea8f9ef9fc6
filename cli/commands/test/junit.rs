//! Test results as JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::trial::Verdict;
use crate::failure::{Failure, Outcome};
use crate::files;

pub fn report(verdicts: &[Verdict]) -> Outcome<String> {
    let mut suite = TestSuite::new("scenarios");
    suite.add_test_cases(verdicts.iter().map(case));
    let mut report = Report::new("hunker");
    report.add_test_suite(suite);
    report.to_string().map_err(|error| Failure::input("output", error))
}

fn case(verdict: &Verdict) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(first) = verdict.faults.first() {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(first.lines().next().unwrap_or_default()).set_description(verdict.faults.concat());
    }
    let mut case = TestCase::new(verdict.path.display().to_string(), status);
    case.set_classname(files::folder_of(&verdict.path).display().to_string()).set_time(verdict.duration);
    if !verdict.output.is_empty() {
        case.set_system_out(verdict.output.as_str());
    }
    case
}
