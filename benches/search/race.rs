//! Times a search beside its rivals.

use std::time::{Duration, Instant};

use crate::memory;

/// The entrants take turns for this long, and at least twice each. The best time of each counts.
const RACE_TIME: Duration = Duration::from_secs(1);

/// It returns its answer, which must be the race's.
type Entrant = (&'static str, Box<dyn Fn() -> u64>);

pub struct Race {
    pub name: String,
    answer: u64,
    /// Ours is the first.
    entrants: Vec<Entrant>,
}

impl Race {
    pub fn new(name: impl Into<String>, answer: u64, ours: impl Fn() -> u64 + 'static) -> Self {
        Self { name: name.into(), answer, entrants: vec![("gridplay", Box::new(ours))] }
    }

    pub fn against(mut self, rival: &'static str, run: impl Fn() -> u64 + 'static) -> Self {
        self.entrants.push((rival, Box::new(run)));
        self
    }

    pub fn run(&self) {
        let (started, mut rounds) = (Instant::now(), 0);
        let mut best = vec![Duration::MAX; self.entrants.len()];
        while rounds < 2 || started.elapsed() < RACE_TIME {
            for ((entrant, run), best) in self.entrants.iter().zip(&mut best) {
                let start = Instant::now();
                assert_eq!(run(), self.answer, "{entrant} in {}", self.name);
                *best = start.elapsed().min(*best);
            }
            rounds += 1;
        }
        println!("{}", self.name);
        for ((entrant, _), time) in self.entrants.iter().zip(&best) {
            let (millis, ratio) = (1000.0 * time.as_secs_f64(), time.div_duration_f64(best[0]));
            let peak =
                memory::of(&self.job(entrant)).map(|bytes| bytes as f64 / f64::from(1 << 20));
            let peak = peak.map_or(String::new(), |peak| format!("{peak:8.1} MiB"));
            println!("  {entrant:24}{millis:10.2} ms{ratio:7.2}x our time{peak}");
        }
    }

    fn job(&self, entrant: &str) -> String {
        format!("{}/{entrant}", self.name)
    }
}

/// If this process is a probe of memory, runs the entrant that it is for, and exits.
pub fn probe_memory(races: &[Race]) {
    memory::probe(|job| {
        let mut all = races.iter().flat_map(|race| race.entrants.iter().map(move |it| (race, it)));
        let (_, (_, run)) = all.find(|(race, it)| race.job(it.0) == job).expect("a job's name");
        move || _ = run()
    });
}
