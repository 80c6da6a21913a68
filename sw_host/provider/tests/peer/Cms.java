import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.Security;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSProcessableByteArray;
import org.bouncycastle.cms.CMSSignedData;
import org.bouncycastle.cms.CMSSignedDataGenerator;
import org.bouncycastle.cms.SignerInfoGeneratorBuilder;
import org.bouncycastle.cms.SignerInformation;
import org.bouncycastle.cms.SignerInformationVerifier;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoVerifierBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.operator.DefaultDigestAlgorithmIdentifierFinder;
import org.bouncycastle.operator.bc.BcDigestCalculatorProvider;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pqc.jcajce.provider.BouncyCastlePQCProvider;

/**
 * CMS in Bouncy Castle, through its ordinary interface. The content is the file `message`.
 *
 * <pre>
 * sign ALGORITHM   with Peer's 0.key.der and 0.pem, writes the detached attributes.der and direct.der
 * judge FILE...    prints a line for each: the verdict on each of its signers
 * </pre>
 */
public class Cms {
    static final String UOV_ARC = "1.3.6.1.4.1.22554.2.14.";

    public static void main(String[] arguments) throws Exception {
        Security.addProvider(new BouncyCastlePQCProvider());
        Security.addProvider(new BouncyCastleProvider());
        byte[] content = Files.readAllBytes(Path.of("message"));
        if (arguments[0].equals("sign")) {
            sign(arguments[1], content, false, "attributes.der");
            sign(arguments[1], content, true, "direct.der");
            return;
        }
        for (String file : List.of(arguments).subList(1, arguments.length)) {
            System.out.println(judge(Files.readAllBytes(Path.of(file)), content));
        }
    }

    static void sign(String algorithm, byte[] content, boolean direct, String file) throws Exception {
        X509CertificateHolder certificate;
        try (var pem = new PEMParser(Files.newBufferedReader(Path.of("0.pem")))) {
            certificate = (X509CertificateHolder) pem.readObject();
        }
        var factory = KeyFactory.getInstance(algorithm, Peer.PROVIDER);
        var keys = new KeyPair(
            factory.generatePublic(new X509EncodedKeySpec(certificate.getSubjectPublicKeyInfo().getEncoded())),
            factory.generatePrivate(new PKCS8EncodedKeySpec(Files.readAllBytes(Path.of("0.key.der")))));
        var generator = new CMSSignedDataGenerator();
        generator.addCertificate(certificate);
        generator.addSignerInfoGenerator(new SignerInfoGeneratorBuilder(new BcDigestCalculatorProvider())
            .setContentDigest(new DefaultDigestAlgorithmIdentifierFinder().find("SHA-512"))
            .setDirectSignature(direct)
            .build(Peer.signer(algorithm, keys), certificate));
        var signed = generator.generate(new CMSProcessableByteArray(content), false);
        Files.write(Path.of(file), signed.getEncoded("DER"));
    }

    @SuppressWarnings("unchecked")
    static String judge(byte[] encoded, byte[] content) throws Exception {
        var signed = new CMSSignedData(encoded);
        if (signed.isDetachedSignature()) {
            signed = new CMSSignedData(new CMSProcessableByteArray(content), encoded);
        } else if (!Arrays.equals((byte[]) signed.getSignedContent().getContent(), content)) {
            return "other-content";
        }
        var verdicts = new StringBuilder();
        for (SignerInformation signer : signed.getSignerInfos()) {
            var found = signed.getCertificates().getMatches(signer.getSID());
            verdicts.append(verdict(signer, (X509CertificateHolder) found.iterator().next())).append(' ');
        }
        return verdicts.toString().strip();
    }

    static String verdict(SignerInformation signer, X509CertificateHolder certificate) throws Exception {
        try {
            return signer.verify(verifier(certificate)) ? "valid" : "invalid";
        } catch (CMSException error) {
            return "invalid";
        }
    }

    /** The stock verifier knows MAYO, but not UOV under any OID, so that one is told the key's. */
    static SignerInformationVerifier verifier(X509CertificateHolder certificate) throws Exception {
        var key = certificate.getSubjectPublicKeyInfo();
        if (!key.getAlgorithm().getAlgorithm().getId().startsWith(UOV_ARC)) {
            return new JcaSimpleSignerInfoVerifierBuilder().build(certificate);
        }
        return new SignerInformationVerifier((digest, signature) -> "UOV", name -> key.getAlgorithm(),
            new JcaContentVerifierProviderBuilder().setProvider(Peer.PROVIDER).build(key),
            new BcDigestCalculatorProvider());
    }
}
