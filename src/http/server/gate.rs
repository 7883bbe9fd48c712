//! What happens to every request between the router and its handler, in order.

use std::collections::HashMap;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Instant;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{MatchedPath, State};
use axum::http::header::{CONNECTION, CONTENT_LENGTH, VARY};
use axum::http::request::Parts;
use axum::http::{Extensions, HeaderValue, Method, Request, Response};
use axum::middleware::Next;
use targetdb_query::{Code, Problem, overlay};

use super::log::{REQUEST_ID, RequestIds};
use super::{cors, log};
use crate::cost::Cost;
use crate::http::api::Costs;
use crate::http::metrics::Meter;
use crate::http::reply::Failure;
use crate::http::service::pace::Pace;
use crate::http::service::places::Admission;
use crate::http::service::{Service, Shared, cache, encoding, overrun};

/// The largest body but an overlay's, in bytes.
const LARGEST_BODY: usize = 4 << 20;

/// The longest path and query together, in bytes.
const LONGEST_URL: usize = 32 << 10;

/// What only the connection knows of a request.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub admission: Admission,
    pub started: Instant,
    /// Whether it came as a HEAD, though it is routed as a GET.
    pub is_head: bool,
    /// Whether a body is still to be read.
    pub has_body: bool,
}

pub(super) struct Gate {
    service: Shared,
    /// By the pattern that the router matched.
    routes: HashMap<String, Route>,
    /// Most web pages, and paths that lead nowhere. One label for all keeps the metrics bounded.
    other: Route,
    ids: RequestIds,
}

struct Route {
    meter: Arc<Meter>,
    costs: Vec<(Method, Cost)>,
}

impl Route {
    fn cost(&self, method: &Method) -> Cost {
        let method = if method == Method::HEAD { &Method::GET } else { method };
        // Any other method is only refused.
        self.costs.iter().find(|(own, _)| own == method).map_or(Cost::Cheap, |&(_, cost)| cost)
    }
}

/// The middleware around every handler.
pub(super) async fn pass(
    State(gate): State<Arc<Gate>>,
    Extension(mut arrival): Extension<Arrival>,
    request: Request<Body>,
    handler: Next,
) -> Response<Body> {
    let (mut head, mut body) = request.into_parts();
    let matched = head.extensions.get::<MatchedPath>().and_then(|pattern| gate.routes.get(pattern.as_str()));
    let route = matched.unwrap_or(&gate.other);
    let preflight = cors::preflight_method(&head);
    let cost = route.cost(preflight.as_ref().unwrap_or(&head.method));

    let work = async {
        if preflight.is_some() {
            return Ok(cors::preflight());
        }
        gate.admit(&head, cost, arrival.admission)?;
        let body = gate.receive(&head, &mut body, cost).await?;
        arrival.has_body &= body.is_none();
        let extensions = std::mem::take(&mut head.extensions);
        let job = Job {
            head: head.clone(),
            extensions,
            body: body.unwrap_or_default(),
            cost,
            meter: route.meter.clone(),
            handler,
        };
        job.run_in_lane(&gate.service, arrival.started).await
    };
    let response = catching_panics(work).await.unwrap_or_else(|problem| Failure(problem).response());
    if arrival.is_head {
        head.method = Method::HEAD;
    }
    gate.finish(&head, arrival, cost, &route.meter, response).map(Body::from)
}

impl Gate {
    pub(super) fn new(service: Shared, costs: Costs) -> Gate {
        let route = |label: &str, costs| Route { meter: Arc::new(service.metrics.meter(label)), costs };
        let routes = costs.into_iter().map(|(pattern, costs)| (pattern.clone(), route(&pattern, costs))).collect();
        let other = route("other", vec![(Method::GET, Cost::Moderate), (Method::POST, Cost::Costly)]);
        Gate { service, routes, other, ids: RequestIds::new() }
    }

    /// The kept answer, if there is one and this client may have it.
    pub(super) fn answer_from_cache(&self, head: &Parts, arrival: Arrival) -> Option<Response<Bytes>> {
        let kept = self.service.cache.get(&self.service.live.catalog(), head)?;
        self.admit(head, Cost::Cheap, arrival.admission).ok()?;
        self.service.metrics.cache_hits.inc();
        Some(self.finish(head, arrival, Cost::Cheap, &kept.meter, kept.response()))
    }

    /// The refusals that need only a request's head, so that a stranger's body is never read.
    fn admit(&self, head: &Parts, cost: Cost, admission: Admission) -> Result<(), Problem> {
        if admission == Admission::Refused {
            return Err(Problem::new(Code::Busy, "the server has its most connections open; try again"));
        }
        if url_length(head) > LONGEST_URL {
            return Err(url_is_too_long());
        }
        let access = &self.service.access;
        if cost == Cost::Write { access.admit_writer(&head.headers) } else { access.admit_reader(head) }
    }

    /// The body, if this request takes one. It is read here, so that a slow client holds no worker.
    async fn receive(&self, head: &Parts, body: &mut Body, cost: Cost) -> Result<Option<Bytes>, Problem> {
        let largest = match (&head.method, cost) {
            (&Method::PUT, Cost::Write) => overlay::LARGEST,
            (&Method::POST, Cost::Moderate | Cost::Costly | Cost::Write) => LARGEST_BODY,
            _ => return Ok(None),
        };
        let Service { buffers, places, settings, .. } = &*self.service;
        // Boxed, to keep the future of a request without a body small.
        Box::pin(buffers.receive(body, largest, Pace::new(settings.client_timeout), places)).await.map(Some)
    }

    /// Adds what depends on this request alone, and records it.
    fn finish(
        &self,
        head: &Parts,
        arrival: Arrival,
        cost: Cost,
        meter: &Meter,
        mut response: Response<Bytes>,
    ) -> Response<Bytes> {
        let settings = &self.service.settings;
        cache::revalidate(head, &mut response);
        let headers = response.headers_mut();
        if cost != Cost::Write {
            cors::allow(&settings.cors_origins, &head.headers, headers);
        }
        if arrival.has_body {
            headers.insert(CONNECTION, HeaderValue::from_static("close"));
        }
        headers.insert(REQUEST_ID, self.ids.of(&head.headers));
        let took = arrival.started.elapsed();
        meter.record(response.status(), took);
        log::request(head, &response, took, settings.log_requests);
        response
    }
}

fn url_length(head: &Parts) -> usize {
    head.uri.path_and_query().map_or(0, |url| url.as_str().len())
}

pub(super) fn url_is_too_long() -> Problem {
    let detail = format!("a URL has at most {LONGEST_URL} bytes: POST a large batch or fleet");
    Problem::new(Code::TooLarge, detail).with_status(414)
}

/// An admitted request, whose body has been read.
struct Job {
    head: Parts,
    /// Kept apart from `head`, since only the handler needs them and they are slow to copy.
    extensions: Extensions,
    body: Bytes,
    cost: Cost,
    meter: Arc<Meter>,
    handler: Next,
}

impl Job {
    async fn run_in_lane(self, service: &Shared, started: Instant) -> Result<Response<Bytes>, Problem> {
        let size = url_length(&self.head) + self.body.len();
        let Some(lane) = service.lanes.of(self.cost, size, started) else {
            let response = self.run(service).await;
            overrun::record(started, Instant::now());
            // Other waiting requests are worked out before any is sent. So their code stays in the processor's caches,
            // and a proxy with many connections is woken once for all.
            tokio::task::yield_now().await;
            return response;
        };
        let service = service.clone();
        lane.run(async move {
            // A farm asks the same thing all at once, and the first in the queue has answered for the rest.
            match service.cache.get(&service.live.catalog(), &self.head) {
                Some(kept) => Ok(kept.response()),
                None => self.run(&service).await,
            }
        })
        .await
    }

    /// Asks the handler, makes its answer ready to send, and keeps it for the next to ask.
    async fn run(self, service: &Service) -> Result<Response<Bytes>, Problem> {
        let Job { head, extensions, body, cost, meter, handler } = self;
        let mut request = Request::from_parts(head.clone(), Body::from(body));
        *request.extensions_mut() = extensions;
        let (mut parts, body) = handler.run(request).await.into_parts();
        let body =
            axum::body::to_bytes(body, usize::MAX).await.map_err(|error| Problem::internal(error.to_string()))?;
        parts.headers.remove(CONTENT_LENGTH);
        parts.headers.append(VARY, HeaderValue::from_static("accept-encoding, origin"));
        let body = encoding::encode(&head.headers, &mut parts.headers, body);
        // A write that was made must not be answered `busy`.
        let body = if cost == Cost::Write { body } else { service.buffers.hold(&head.method, body)? };
        let response = Response::from_parts(parts, body);
        service.cache.keep(&service.live.catalog(), &head, &response, &meter);
        Ok(response)
    }
}

/// A bug costs one request a 500, and not its connection. The panic's own message is in the log.
async fn catching_panics<T>(work: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
    let mut work = pin!(work);
    poll_fn(|context| {
        let panicked = |_| Poll::Ready(Err(Problem::internal("a bug in targetdb ended this request")));
        catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))).unwrap_or_else(panicked)
    })
    .await
}
