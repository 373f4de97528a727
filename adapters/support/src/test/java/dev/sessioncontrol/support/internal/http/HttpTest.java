package dev.sessioncontrol.support.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTest {
  private static final HttpCall DELETE = HttpCall.of("DELETE", "session", "a");

  @AutoClose private final MockWebServer server = new MockWebServer();
  @AutoClose private final Http http = new Http();
  private Endpoint endpoint;

  @BeforeEach
  void start() throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
    endpoint =
        new Endpoint(
            URI.create("http://127.0.0.1:" + server.getPort() + "/base/"),
            Credentials.basic("user", "pä:ss"));
  }

  private HttpReply send(HttpCall call) throws HttpFailure {
    return http.send(endpoint, call, Deadline.after(Duration.ofSeconds(60)));
  }

  private static void assertReceipt(Receipt.Status status, Reason reason, Executable call) {
    assertThat(assertThrows(HttpFailure.class, call).toReceipt())
        .returns(status, Receipt::status)
        .returns(reason, Receipt::reason);
  }

  @Test
  void textStaysTextAndAnEchoedSecretIsHidden() throws Exception {
    server.enqueue(
        new MockResponse.Builder()
            .addHeader("Content-Type", "Application/JSON; charset=utf-8")
            .body("true")
            .build());

    assertThat(send(HttpCall.of("GET", "a/b?c#d").withQuery("q", "x&y=+")).isJsonSuccess())
        .isTrue();

    RecordedRequest request = server.takeRequest();
    assertThat(request.getTarget()).isEqualTo("/base/a%2Fb%3Fc%23d?q=x%26y%3D%2B");
    assertThat(request.getHeaders().get("Authorization")).isEqualTo("Basic dXNlcjpww6Q6c3M=");
    assertThat(endpoint.excerpt("bad Basic dXNlcjpww6Q6c3M= for pä:ss"))
        .isEqualTo("bad Basic *** for ***");
  }

  @Test
  void aCallsOwnParserReadsASuccessAndNotAnError() throws Exception {
    HttpCall counted =
        HttpCall.of("GET", "long")
            .withParser(answer -> Json.object().put("bytes", answer.readAllBytes().length))
            .withQuery("limit", 1);
    for (int status : new int[] {200, 500}) {
      server.enqueue(
          new MockResponse.Builder()
              .code(status)
              .addHeader("Content-Type", "application/json")
              .body("true")
              .build());
    }

    assertThat(send(counted).json()).hasToString("{\"bytes\":4}");
    assertThat(send(counted).json()).hasToString("true");
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 307, 401, 408, 421, 503})
  void noAnswerMakesItSendAgain(int status) throws Exception {
    MockResponse response =
        new MockResponse.Builder()
            .code(status)
            .addHeader("Location", "/other")
            .addHeader("Retry-After", "0")
            .build();
    server.enqueue(response);
    server.enqueue(response);

    assertThat(send(DELETE).status()).isEqualTo(status);
    assertThat(server.getRequestCount()).isOne();
  }

  @Test
  void aBrokenLinkIsLostAndNotRetried() {
    server.enqueue(
        new MockResponse.Builder()
            .onResponseStart(SocketEffect.ShutdownConnection.INSTANCE)
            .build());

    assertReceipt(Receipt.Status.LOST, Reason.UNREACHABLE, () -> send(DELETE));
    assertThat(server.getRequestCount()).isOne();
  }

  @Test
  void aServerThatIsDownWasSentNothing() {
    server.close();

    assertReceipt(Receipt.Status.NOT_SENT, Reason.UNREACHABLE, () -> send(DELETE));
  }

  @Test
  void anInterruptEndsTheWaitForASilentServer() throws Exception {
    server.enqueue(new MockResponse.Builder().onResponseStart(SocketEffect.Stall.INSTANCE).build());
    FutureTask<Boolean> flagKept =
        new FutureTask<>(
            () -> {
              assertReceipt(Receipt.Status.LOST, Reason.CANCELLED, () -> send(DELETE));
              return Thread.interrupted();
            });
    Thread caller = new Thread(flagKept);
    caller.start();
    server.takeRequest();

    caller.interrupt();

    assertThat(flagKept.get()).isTrue();
  }
}
