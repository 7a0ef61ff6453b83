//! Signs in through OpenID Connect: the code flow, with PKCE, a state and a nonce.

use crate::course::OpenId;
use crate::support::decoding::decode;
use crate::support::error::{Error, Result};
use crate::support::files::read_bounded;
use crate::support::http::{self, Origin};
use crate::support::parallel::lock;
use crate::support::text::{clip, escape};
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm, CoreProviderMetadata,
    CoreTokenResponse,
};
use openidconnect::{
    AdditionalClaims, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IdToken, IssuerUrl,
    Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope,
    TokenResponse, UserInfoClaims,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub const RETURN_PATH: &str = "/openid/return";

const TIMEOUT: Duration = Duration::from_secs(10);

/// What the provider says of itself, and its keys, are asked for again after this.
const KNOWN_FOR: Duration = Duration::from_secs(60);

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;
type AnyIdToken = IdToken<
    OtherClaims,
    CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm,
>;

/// Those that the standard does not name, since a course may match on any.
#[derive(Debug, Serialize, Deserialize)]
struct OtherClaims(Map<String, Value>);

impl AdditionalClaims for OtherClaims {}

#[derive(Default)]
pub struct Provider(Mutex<Option<(String, Instant, Result<CoreProviderMetadata>)>>);

/// What the browser keeps in a cookie while it is at the provider.
pub struct Pending {
    pub state: String,
    nonce: String,
    verifier: String,
}

impl Pending {
    pub fn to_cookie(&self) -> String {
        [&self.state, &self.nonce, &self.verifier]
            .map(String::as_str)
            .join(".")
    }

    pub fn of_cookie(cookie: &str) -> Option<Pending> {
        let [state, nonce, verifier] = Vec::from_iter(cookie.split('.').map(String::from))
            .try_into()
            .ok()?;
        Some(Pending {
            state,
            nonce,
            verifier,
        })
    }
}

impl Provider {
    /// The address to send the browser to.
    pub fn start(&self, settings: &OpenId, own: &Origin) -> Result<(String, Pending)> {
        let client = self.client(settings, own)?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let usual = if settings.claim == "email" {
            "email"
        } else {
            "profile"
        };
        let scopes = settings.scopes.iter().map(String::as_str).chain([usual]);

        let (address, state, nonce) = client
            .authorize_url(
                CoreAuthenticationFlow::AuthorizationCode,
                CsrfToken::new_random,
                Nonce::new_random,
            )
            .add_scopes(scopes.map(|scope| Scope::new(scope.into())))
            .set_pkce_challenge(challenge)
            .url();
        let pending = Pending {
            state: state.secret().clone(),
            nonce: nonce.secret().clone(),
            verifier: verifier.secret().clone(),
        };
        Ok((address.into(), pending))
    }

    /// The value of the course's claim, for the person whom the provider gave this code.
    pub fn finish(
        &self,
        settings: &OpenId,
        own: &Origin,
        pending: Pending,
        code: &str,
    ) -> Result<String> {
        let client = self.client(settings, own)?;
        let exchange = client
            .exchange_code(AuthorizationCode::new(code.into()))
            .map_err(failed)?;
        let exchange = exchange.set_pkce_verifier(PkceCodeVerifier::new(pending.verifier));
        let tokens = exchange.request(&ask).map_err(failed)?;

        let claims = verified_claims(
            &client,
            &tokens,
            &Nonce::new(pending.nonce),
            &settings.claim,
        )?;
        // Microsoft Entra has a claim of its own for it.
        let is_verified = claims["email_verified"] == true || claims["xms_edov"] == true;
        if settings.claim == "email" && !is_verified {
            tracing::warn!(
                "a sign-in was refused, since the provider gave no `email_verified`. If it never \
                 does, match on another claim"
            );
            return Err(Error::Usage(
                "the provider has not verified your e-mail address".into(),
            ));
        }
        match &claims[&settings.claim] {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(Error::Usage(format!(
                "the provider does not say what your `{}` is",
                escape(&settings.claim)
            ))),
        }
    }

    fn client(&self, settings: &OpenId, own: &Origin) -> Result<Client> {
        let mut secret = None;
        if let Some(path) = &settings.client_secret_file {
            let bytes =
                read_bounded(path, 1 << 20).map_err(|error| Error::Grader(error.to_string()))?;
            secret = Some(ClientSecret::new(decode(&bytes).trim().to_owned()));
        }
        let metadata = self.metadata(&settings.issuer)?;
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic =
            methods.is_none_or(|it| it.contains(&CoreClientAuthMethod::ClientSecretBasic));

        let client = CoreClient::from_provider_metadata(
            metadata,
            ClientId::new(settings.client_id.clone()),
            secret,
        );
        Ok(client
            .set_auth_type(if takes_basic {
                AuthType::BasicAuth
            } else {
                AuthType::RequestBody
            })
            .set_redirect_uri(RedirectUrl::new(format!("{own}{RETURN_PATH}")).map_err(failed)?))
    }

    /// A failure is remembered for a moment too, so that a provider that is down holds up few.
    fn metadata(&self, issuer: &str) -> Result<CoreProviderMetadata> {
        let mut known = lock(&self.0);
        if let Some((theirs, since, metadata)) = &*known
            && theirs == issuer
            && since.elapsed() < if metadata.is_ok() { KNOWN_FOR } else { TIMEOUT }
        {
            return metadata.clone();
        }

        let address = IssuerUrl::new(issuer.into()).map_err(failed)?;
        let metadata = CoreProviderMetadata::discover(&address, &ask).map_err(failed);
        *known = Some((issuer.into(), Instant::now(), metadata.clone()));
        metadata
    }
}

/// Those of the ID token, whose signature, issuer, audience, time and nonce are checked. If it
/// lacks the `wanted` one, they are those that the provider gives for the same subject.
fn verified_claims(
    client: &Client,
    tokens: &CoreTokenResponse,
    nonce: &Nonce,
    wanted: &str,
) -> Result<Value> {
    let token = tokens
        .id_token()
        .ok_or(Error::Grader("the OpenID provider gave no ID token".into()))?;
    let token: AnyIdToken = token.to_string().parse().map_err(failed)?;
    let claims = token
        .claims(&client.id_token_verifier(), nonce)
        .map_err(failed)?;
    let all = serde_json::to_value(claims).map_err(failed)?;
    if !all[wanted].is_null() {
        return Ok(all);
    }

    let request = client.user_info(
        tokens.access_token().clone(),
        Some(claims.subject().clone()),
    );
    let more: UserInfoClaims<OtherClaims, CoreGenderClaim> =
        request.map_err(failed)?.request(&ask).map_err(failed)?;
    serde_json::to_value(more).map_err(failed)
}

fn ask(request: HttpRequest) -> Result<HttpResponse, ureq::Error> {
    let address = request.uri().to_string();
    if !http::is_private(&address) {
        return Err(ureq::Error::RequireHttpsOnly(address));
    }
    let agent = http::agent(&address, TIMEOUT);
    let response = match request.body().is_empty() {
        true => agent.run(request.map(drop))?,
        false => agent.run(request)?,
    };

    let (head, mut body) = response.into_parts();
    Ok(HttpResponse::from_parts(head, body.read_to_vec()?))
}

fn failed(error: impl std::error::Error) -> Error {
    let cause = error
        .source()
        .map(|cause| format!(": {cause}"))
        .unwrap_or_default();
    Error::Grader(format!(
        "cannot sign in through the OpenID provider: {}",
        clip(format!("{error}{cause}"), 300)
    ))
}
