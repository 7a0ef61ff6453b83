//! Accepts connections until a signal says to stop.

use super::dispatch::router;
use super::memory::Peer;
use super::site::{HANDLERS, Site};
use crate::engine::Engine;
use crate::service::{Office, Service};
use crate::support::error::{Context, Error, Result};
use crate::support::http::{self, Origin};
use crate::support::parallel::STACK_BYTES;
use crate::support::stop::Stop;
use crate::support::text::escape;
use crate::support::units::Time;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, getrlimit, setrlimit};
use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::thread;
use std::time::Duration;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

/// For a request's headers, and for a connection that is idle.
const HEADER_TIME: Duration = Duration::from_secs(10);
const CONNECTION_TIME: Duration = Duration::from_secs(3600);
const MOST_CONNECTIONS: u64 = 4096;

/// Requests that are under way at a stop have so long to end.
const LAST_REQUESTS: Duration = Duration::from_secs(20);

/// It is printed, and so may be seen by others.
const STAFF_LINK: Time = Time::secs(86_400);

pub struct Server {
    site: Arc<Site>,
    listener: TcpListener,
    runtime: Runtime,
    stop: Stop,
    _only_server: File,
}

/// What the server has to say once it is ready.
pub struct Greeting {
    pub course: String,
    pub address: Origin,
    /// The first of the staff, and their link.
    pub staff_link: Option<(String, String)>,
}

impl Server {
    pub fn bind(office: Office, engine: Engine, listen: &str) -> Result<Server> {
        let only_server = office.data.lock()?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .max_blocking_threads(2 * HANDLERS)
            .thread_stack_size(STACK_BYTES)
            .enable_all()
            .build()
            .or_grader("start the server's threads")?;

        let stop = Stop::without_deadline();
        let listener = runtime.block_on(async {
            cancel_on_signal(&stop)?;
            listen_on(listen)
        })?;
        let address = origin_of(listener.local_addr().or_grader("find the server's port")?)?;
        office.remember_address(&address)?;

        Ok(Server {
            site: Arc::new(Site::new(Service::new(office, engine)?, address)),
            listener,
            runtime,
            stop,
            _only_server: only_server,
        })
    }

    /// Connections wait until each new spec has been tried. Then `greet` is called.
    pub fn run(self, with_link: bool, greet: impl FnOnce(&Greeting) -> Result<()>) -> Result<()> {
        let (site, stop) = (&self.site, &self.stop);
        site.service.try_new_specs(stop)?;
        if stop.check().is_err() {
            return Ok(());
        }
        greet(&self.greeting(with_link)?)?;

        thread::scope(|scope| {
            scope.spawn(|| site.service.run(stop));
            self.runtime.block_on(accept(self.listener, site, stop));
        });
        self.runtime.shutdown_timeout(Duration::from_secs(1));
        tracing::info!("stopped. What was waiting is graded after the next start");
        Ok(())
    }

    fn greeting(&self, with_link: bool) -> Result<Greeting> {
        let office = &self.site.service.office;
        let setup = office.setup();
        let address = self.site.address(&setup);
        let is_open = self
            .listener
            .local_addr()
            .is_ok_and(|it| !it.ip().is_loopback());
        if is_open && !address.has_tls() || !http::is_private(&address.to_string()) {
            tracing::warn!(
                "links and hand-ins cross the network in the clear. Put a proxy with TLS in \
                 front, and set `url` under [server]"
            );
        }

        let mut staff_link = None;
        match setup.enrolment.staff.first() {
            None => tracing::warn!("course.toml has no `staff`, so nobody can sign in to mark"),
            Some(id) if with_link => {
                staff_link = Some((id.clone(), office.link(&setup, id, STAFF_LINK)?))
            }
            Some(_) => {}
        }
        Ok(Greeting {
            course: setup.term.name.clone(),
            address,
            staff_link,
        })
    }
}

fn cancel_on_signal(stop: &Stop) -> Result<()> {
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let (mut signals, stop) = (signal(kind).or_grader("watch for signals")?, stop.clone());
        tokio::spawn(async move {
            signals.recv().await;
            stop.cancel();
        });
    }
    Ok(())
}

fn listen_on(listen: &str) -> Result<TcpListener> {
    let cannot = |why: std::io::Error| {
        let help = "Give --listen another, such as 127.0.0.1:8081";
        Error::Usage(format!(
            "cannot listen on {}: {why}. {help}",
            escape(listen)
        ))
    };
    let address = listen.to_socket_addrs().map_err(cannot)?.next();
    let address = address.ok_or_else(|| cannot(std::io::ErrorKind::AddrNotAvailable.into()))?;

    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()
    } else {
        TcpSocket::new_v6()
    };
    let socket = socket.map_err(cannot)?;
    socket
        .set_reuseaddr(true)
        .and_then(|()| socket.bind(address))
        .map_err(cannot)?;
    socket.listen(MOST_CONNECTIONS as u32).map_err(cannot)
}

fn origin_of(mut address: SocketAddr) -> Result<Origin> {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    Origin::of(&format!("http://{address}"))
        .ok_or(Error::Usage(format!("{address} cannot stand in a link")))
}

/// Most of the process's descriptors stay free for grading.
fn most_connections() -> usize {
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(4 * MOST_CONNECTIONS);
    if limit.current.is_some_and(|current| current < wanted) {
        limit.current = Some(wanted);
        let _ = setrlimit(Resource::Nofile, limit);
    }
    let allowed = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    (allowed / 4).min(MOST_CONNECTIONS) as usize
}

async fn accept(listener: TcpListener, site: &Arc<Site>, stop: &Stop) {
    let routes = TowerToHyperService::new(router(site));
    let (open, room) = (
        GracefulShutdown::new(),
        Arc::new(Semaphore::new(most_connections())),
    );

    while stop.check().is_ok() {
        let Ok(Ok(place)) = timeout(Stop::POLL, Arc::clone(&room).acquire_owned()).await else {
            continue;
        };
        let (stream, peer) = match timeout(Stop::POLL, listener.accept()).await {
            Ok(Ok(accepted)) => accepted,
            Ok(Err(why)) => {
                tracing::warn!("cannot accept a connection: {why}");
                sleep(Stop::POLL).await;
                continue;
            }
            Err(_) => continue,
        };
        let _ = stream.set_nodelay(true);

        let (routes, peer) = (routes.clone(), Peer::at(peer.ip()));
        let with_peer = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(peer.clone());
            routes.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .max_buf_size(64 << 10)
            .serve_connection(TokioIo::new(stream), with_peer);
        let watched = open.watch(connection);
        tokio::spawn(async move {
            let _ = timeout(CONNECTION_TIME, watched).await;
            drop(place);
        });
    }

    drop(listener);
    let _ = timeout(LAST_REQUESTS, open.shutdown()).await;
}
