//! What grading has made of each attempt, by each edition.

use super::assignments::State;
use super::columns::Json;
use super::connection::Tables;
use crate::results::{Points, Reveal, Status, StudentView, Submission, Visibility};
use crate::support::error::{Context, Result};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use serde::{Deserialize, Serialize};
use std::io::Read;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// No hidden check was run. It is all that a student sees until the marks are published.
    Public,
    Whole,
}

impl Stage {
    fn name(self) -> &'static str {
        match self {
            Stage::Public => "public",
            Stage::Whole => "whole",
        }
    }
}

/// What a list needs of a result, without reading all of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    /// Of the checks that the stage runs. `None` if it is withheld.
    pub score: Option<Points>,
    pub max_score: Points,
    /// Hidden checks or hand marks may add to the score.
    pub is_partial: bool,
    /// The hash of the files that were graded.
    pub files: Option<String>,
}

/// An attempt that lacks a result by some edition.
pub struct Owed {
    pub receipt: u64,
    pub team: String,
    /// How many newer attempts the team has.
    pub newer: u32,
    pub has_public: bool,
    /// Another edition has graded it in full.
    pub was_graded: bool,
}

impl Tables<'_> {
    pub fn add_result(
        &self,
        receipt: u64,
        edition: &str,
        stage: Stage,
        submission: &Submission,
    ) -> Result<()> {
        let checks = submission.tests.iter().flat_map(|test| &test.checks);
        let were_run =
            checks.filter(|it| stage == Stage::Whole || it.visibility == Visibility::Public);
        let mut verdicts = were_run.map(|check| check.own_verdict());
        let is_faulty = verdicts
            .clone()
            .any(|it| it.status() == Status::GraderError);
        let may_differ = is_faulty || verdicts.any(|it| it.may_not_repeat);
        let (score, has_hidden_points) = match stage {
            Stage::Public => {
                let view = StudentView::of(submission, Reveal::Nothing);
                (view.mark().score(), view.undecided.is_some())
            }
            Stage::Whole => (submission.score(), false),
        };
        let outcome = Outcome {
            score,
            is_partial: has_hidden_points || submission.pending().is_some(),
            max_score: submission.max_score,
            files: submission.files.clone(),
        };
        let json = serde_json::to_vec(submission).or_grader("store a result")?;
        let mut packed = Vec::new();
        let mut encoder = GzEncoder::new(&json[..], Compression::fast());
        encoder
            .read_to_end(&mut packed)
            .or_grader("store a result")?;

        // The edition may have been dropped while the attempt was graded.
        let sql = "INSERT OR REPLACE INTO results SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7
                   FROM assignments WHERE ?2 IN (edition, proposed)";
        self.run(
            sql,
            (
                receipt,
                edition,
                stage.name(),
                Json(outcome),
                is_faulty,
                may_differ,
                packed,
            ),
        )
        .map(drop)
    }

    pub fn outcome(&self, receipt: u64, edition: &str, stage: Stage) -> Result<Option<Outcome>> {
        let sql = "SELECT outcome FROM results WHERE attempt = ? AND edition = ? AND stage = ?";
        self.first(sql, (receipt, edition, stage.name()), |row| {
            Ok(row.get::<_, Json<Outcome>>(0)?.0)
        })
    }

    pub fn result(&self, receipt: u64, edition: &str, stage: Stage) -> Result<Option<Submission>> {
        let sql = "SELECT submission FROM results WHERE attempt = ? AND edition = ? AND stage = ?";
        let packed = self.first(sql, (receipt, edition, stage.name()), |row| {
            row.get::<_, Vec<u8>>(0)
        })?;
        let Some(packed) = packed else {
            return Ok(None);
        };
        let mut json = Vec::new();
        GzDecoder::new(&packed[..])
            .read_to_end(&mut json)
            .or_grader("read a stored result")?;
        serde_json::from_slice(&json).or_grader("read a stored result")
    }

    /// The edition whose public result a student sees: the one in force, or until that has graded
    /// the attempt, the last that was.
    pub fn shown_edition(&self, receipt: u64, state: &State) -> Result<Option<String>> {
        let sql = "SELECT edition FROM results WHERE attempt = ? AND stage = 'public'
                   AND edition IS NOT ? ORDER BY edition = ? DESC, rowid DESC";
        self.first(sql, (receipt, &state.proposed, &state.edition), |row| {
            row.get(0)
        })
    }

    /// The attempts that this edition has not graded in full, and in public too.
    pub fn owed(&self, assignment: &str, edition: &str) -> Result<Vec<Owed>> {
        let sql = "
            SELECT receipt, team, newer, has_public, was_graded FROM (
                SELECT receipt, team,
                    row_number() OVER (PARTITION BY team ORDER BY at DESC, receipt DESC) - 1
                        AS newer,
                    EXISTS (SELECT 1 FROM results WHERE attempt = receipt AND edition = ?2
                        AND stage = 'public') AS has_public,
                    EXISTS (SELECT 1 FROM results WHERE attempt = receipt AND edition = ?2
                        AND stage = 'whole') AS has_whole,
                    EXISTS (SELECT 1 FROM results WHERE attempt = receipt AND edition != ?2
                        AND stage = 'whole') AS was_graded
                FROM attempts WHERE assignment = ?1)
            WHERE NOT (has_public AND has_whole) ORDER BY receipt";
        self.all(sql, [assignment, edition], |row| {
            Ok(Owed {
                receipt: row.get(0)?,
                team: row.get(1)?,
                newer: row.get(2)?,
                has_public: row.get(3)?,
                was_graded: row.get(4)?,
            })
        })
    }

    pub fn forget_faulty_results(&self) -> Result<usize> {
        self.run("DELETE FROM results WHERE is_faulty", [])
    }

    /// Those in which the grader failed, or which rest on the clock or on a missing library.
    pub fn forget_results_that_may_differ(&self) -> Result<usize> {
        self.run("DELETE FROM results WHERE may_differ", [])
    }

    /// Whether it has a whole result that another try would only repeat.
    pub fn is_settled(&self, receipt: u64, edition: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM results WHERE attempt = ? AND edition = ? AND stage = 'whole'
                   AND NOT may_differ";
        Ok(self.first(sql, (receipt, edition), |_| Ok(()))?.is_some())
    }

    pub fn forget_results_by(&self, edition: &str) -> Result<()> {
        self.run("DELETE FROM results WHERE edition = ?", [edition])
            .map(drop)
    }
}
