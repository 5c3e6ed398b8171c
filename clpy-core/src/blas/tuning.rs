//! Times the methods on a device, and keeps the winners in the disk cache.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::method::{Forced, forced};
use super::problem::Problem;
use super::{Method, check, library};
use crate::cache::{DiskCache, Key};
use crate::device::Device;
use crate::error::bail;
use crate::{Array, DType, Error, Order, Result};

/// The methods take turns, so that a disturbance does not fall on one alone.
const ROUNDS: usize = 3;
const TURN: Duration = Duration::from_millis(30);

/// A method must take less than this share of the default's time to replace it.
const CLEARLY_FASTER: f64 = 0.97;

/// The fastest method for square matrices of one dtype and size.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Winner {
    pub dtype: String,
    pub size: usize,
    pub method: Method,
    pub seconds: f64,
    pub default_seconds: f64,
}

/// By device number. They are read once, so that a process keeps to one route.
static WINNERS: LazyLock<Mutex<FxHashMap<usize, Arc<[Winner]>>>> = LazyLock::new(Mutex::default);

fn key(device: &Device) -> Key {
    let info = device.info();
    let mut parts = vec!["products", &info.name, &info.driver, &info.platform];
    let limits = format!("{:?}", (device.is_cpu(), info.capabilities.compute_units));
    parts.push(&limits);
    Key::new(parts)
}

fn stored(device: &Device) -> Option<Vec<Winner>> {
    serde_json::from_slice(&DiskCache::global().read(key(device))?).ok()
}

/// The winner for the largest size that no side of the problem falls far short of.
pub(super) fn method_for(device: &Device, problem: &Problem) -> Option<Method> {
    let known = WINNERS.lock().get(&device.number()).cloned();
    let winners = known.unwrap_or_else(|| {
        let winners = stored(device).unwrap_or_default().into();
        WINNERS.lock().entry(device.number()).or_insert(winners).clone()
    });
    let (dtype, shortest) = (problem.a.dtype().name(), problem.sizes().into_iter().min()?);
    let fitting = winners.iter().filter(|w| w.dtype == dtype && 3 * w.size <= 4 * shortest);
    fitting.max_by_key(|winner| winner.size).map(|winner| winner.method)
}

/// Makes later processes use these methods on the device. None restores the defaults.
pub fn keep(device: &Device, winners: &[Winner]) -> Result<()> {
    let (cache, contents) = (DiskCache::global(), serde_json::to_vec(winners).unwrap_or_default());
    cache.write(key(device), &contents);
    if cache.read(key(device)) != Some(contents) {
        bail!(Setting, "the cache folder cannot be written; set CLPY_CACHE_DIR to one that can");
    }
    Ok(())
}

/// Times every method on the current device. `progress` gets the steps done and their total.
pub fn tune<E: From<Error>>(
    mut progress: impl FnMut(usize, usize) -> Result<(), E>,
) -> Result<Vec<Winner>, E> {
    let device = Device::current()?;
    let mut contests = vec![];
    for dtype in [DType::Float16, DType::Float32, DType::Float64] {
        let mut methods = Method::candidates(device, dtype)?;
        methods.retain(|method| method.reads(dtype));
        let has_rival =
            matches!(forced()?, None | Some(Forced::ClBlast)) && library::supports(device, dtype);
        methods.extend(has_rival.then_some(Method::ClBlast));
        // Software float64 is bound by its arithmetic, whatever the tile.
        if !methods.is_empty() && (device.capabilities().fp64 || !dtype.needs_fp64()) {
            contests.extend(sizes(device).map(|size| (dtype, size, methods.clone())));
        }
    }
    let total = ROUNDS * contests.iter().map(|contest| contest.2.len()).sum::<usize>();
    let (mut done, mut winners) = (0, vec![]);
    for (dtype, size, methods) in contests {
        let a = check::pattern([size; 2], dtype, Order::C)?;
        let problem = Problem::plain(&a, &a.copy(Order::C)?, &Array::empty(&[size; 2], dtype)?);
        let mut times = vec![f64::INFINITY; methods.len()];
        for _ in 0..ROUNDS {
            for (&method, least) in methods.iter().zip(&mut times) {
                progress(done, total)?;
                *least = least.min(seconds(device, method, &problem)?);
                done += 1;
            }
        }
        let mut timed = methods.into_iter().zip(times).filter(|entry| entry.1.is_finite());
        let Some(default) = timed.next() else { continue };
        let rivals = timed.filter(|entry| entry.1 < CLEARLY_FASTER * default.1);
        let (method, seconds) = rivals.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(default);
        let dtype = dtype.name().into();
        winners.push(Winner { dtype, size, method, seconds, default_seconds: default.1 });
    }
    Ok(winners)
}

fn sizes(device: &Device) -> [usize; 2] {
    if device.info().kind == crate::opencl::DeviceKind::Cpu { [256, 1024] } else { [1024, 3072] }
}

/// The least time in one turn. It is infinite for a method that the device cannot run.
fn seconds(device: &Device, method: Method, problem: &Problem) -> Result<f64> {
    let run = || {
        let start = Instant::now();
        method.launch(problem)?;
        device.current_stream().wait().map(|()| start.elapsed().as_secs_f64())
    };
    if !check::is_sound(device, method, problem.a.dtype())? {
        return Ok(f64::INFINITY);
    }
    if let Err(error) = run() {
        return error.ignore().map(|()| f64::INFINITY);
    }
    let (start, mut least) = (Instant::now(), run()?);
    while start.elapsed() < TURN {
        least = least.min(run()?);
    }
    Ok(least)
}
