package dev.sessioncontrol.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.net.SocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A search ends when its caller has gone, and only then. */
@Timeout(60)
class GoneCallerTest {
  private static final String PARAMS = Wire.json("{'text':'flaky'}");
  private static final String SEARCH = Wire.request("harness.v1.sessions.search", PARAMS);

  /** Long enough for the server to have looked for its caller twice. */
  private static final long A_WHILE_MS = 1200;

  @TempDir Path folder;
  private final CountDownLatch begun = new CountDownLatch(1);
  private final CountDownLatch interrupted = new CountDownLatch(1);
  private volatile long takesMs = 50_000;

  @AutoClose
  private final SessionServer server =
      SessionServer.builder(
              (SessionControl)
                  Proxy.newProxyInstance(
                      getClass().getClassLoader(),
                      new Class<?>[] {SessionControl.class},
                      (proxy, method, arguments) -> slowly()))
          .build();

  private SearchPage slowly() {
    begun.countDown();
    try {
      Thread.sleep(takesMs);
      return SearchPage.of(List.of(), null, List.of());
    } catch (InterruptedException e) {
      interrupted.countDown();
      throw SessionControlException.of(Reason.CANCELLED, "Interrupted.");
    }
  }

  private void sendAndLeave(SocketAddress address, String request) throws Exception {
    try (SocketChannel channel = SocketChannel.open(address)) {
      Channels.newOutputStream(channel).write(request.getBytes(UTF_8));
      begun.await();
    }
  }

  private SocketAddress socket() throws IOException {
    return Wire.listenOnSocket(server, folder.resolve("s"));
  }

  private static String overHttp(String method, String body) {
    return Wire.http("POST /harness/v1/sessions/" + method, Wire.LET_IN, body);
  }

  @Test
  void aClosedSocketEndsASearch() throws Exception {
    sendAndLeave(socket(), SEARCH);

    assertThat(interrupted.await(30, SECONDS)).isTrue();
  }

  @Test
  void aClosedHttpConnectionEndsACount() throws Exception {
    sendAndLeave(Wire.listenOnHttp(server), overHttp("usage", ""));

    assertThat(interrupted.await(30, SECONDS)).isTrue();
  }

  @Test
  void closedStreamsEndASearch() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();

    assertThatThrownBy(() -> server.serve(new ByteArrayInputStream(SEARCH.getBytes(UTF_8)), closed))
        .isInstanceOf(IOException.class);
    assertThat(interrupted.getCount()).isZero();
  }

  @Test
  void aClosedOutputThatHidesItsFailuresEndsASearch() throws IOException {
    PrintStream closed = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    closed.close();

    server.serve(new ByteArrayInputStream(SEARCH.getBytes(UTF_8)), closed);

    assertThat(interrupted.getCount()).isZero();
  }

  @Test
  void aCallerThatWaitsIsAnsweredThoughItsInputHasEnded() throws IOException {
    takesMs = A_WHILE_MS;
    try (SocketChannel halfClosed = SocketChannel.open(socket());
        SocketChannel http = SocketChannel.open(Wire.listenOnHttp(server))) {
      Channels.newOutputStream(halfClosed).write(SEARCH.getBytes(UTF_8));
      halfClosed.shutdownOutput();
      Channels.newOutputStream(http).write(overHttp("search", PARAMS).getBytes(UTF_8));

      assertThat(List.of(Wire.stdio(server, SEARCH), rest(halfClosed)))
          .allSatisfy(
              reply -> {
                assertThat(reply).hasLineCount(1);
                assertThat(Wire.parse(reply).object("result").keys()).contains("hits");
              });
      assertThat(Wire.status(rest(http))).isEqualTo(200);
    }
  }

  @Test
  void aChangeOutlivesItsCaller() throws Exception {
    sendAndLeave(
        socket(), Wire.request("harness.v1.sessions.delete", "{'harness':'pi','session':'a'}"));

    assertThat(interrupted.await(A_WHILE_MS, MILLISECONDS)).isFalse();
  }

  private static String rest(SocketChannel channel) throws IOException {
    return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
  }
}
