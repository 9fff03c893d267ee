//! Whom TLS trusts: the system's roots, or whatever Go's `crypto/x509` accepts.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, Error, SignatureScheme};

/// ring's algorithms.
#[allow(deprecated)] // for having none that withstand a quantum computer
pub fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The roots that rustls-native-certs finds, and so reqwest by default.
#[rustgo::export]
pub fn system_roots() -> Vec<Vec<u8>> {
    rustls_native_certs::load_native_certs().certs.iter().map(|root| root.to_vec()).collect()
}

/// Decides whether a chain of certificates, the server's first, is good for a name.
#[rustgo::export]
pub trait Verifier: Send + Sync {
    fn verify(&self, name: &str, chain: Vec<Vec<u8>>) -> Result<(), rustgo::Error>;
}

/// Leaves chains to Go. The handshake's own signatures are still checked here.
struct InGo(Box<dyn Verifier>, WebPkiSupportedAlgorithms);

impl std::fmt::Debug for InGo {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("InGo")
    }
}

impl ServerCertVerifier for InGo {
    fn verify_server_cert(
        &self,
        server: &CertificateDer,
        others: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let chain = [server].into_iter().chain(others).map(|der| der.to_vec()).collect();
        self.0.verify(&name.to_str(), chain).map_err(|error| Error::General(error.to_string()))?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        server: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        rustls::crypto::verify_tls12_signature(message, server, signature, &self.1)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        server: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        rustls::crypto::verify_tls13_signature(message, server, signature, &self.1)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.1.supported_schemes()
    }
}

/// A client's configuration that asks `verifier`.
pub fn asking(verifier: Box<dyn Verifier>) -> Result<ClientConfig, Error> {
    let verifier = Arc::new(InGo(verifier, provider().signature_verification_algorithms));
    let builder = ClientConfig::builder_with_provider(provider().into())
        .with_safe_default_protocol_versions()?;
    Ok(builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth())
}
