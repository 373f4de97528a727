package dev.sessioncontrol.server;

import static dev.sessioncontrol.server.Wire.LET_IN;
import static dev.sessioncontrol.server.Wire.TOKEN;
import static dev.sessioncontrol.server.Wire.exchange;
import static dev.sessioncontrol.server.Wire.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Who is let in, and what happens at each limit. */
class GuardsTest {
  private static final String SWEEP = Wire.request("notes.sweep", "{}");
  private static final int LIMIT = 8 * 1024 * 1024;

  @TempDir Path folder;
  private final World world = new World();
  private final List<SessionServer> servers = new ArrayList<>();

  @AfterEach
  void close() {
    servers.forEach(SessionServer::close);
    world.close();
  }

  private SessionServer server(UnaryOperator<SessionServer.Builder> settings) {
    servers.add(
        settings.apply(SessionServer.builder(world.control).methods(world.notes())).build());
    return servers.get(servers.size() - 1);
  }

  private SessionServer server() {
    return server(builder -> builder);
  }

  private static String sweep(SocketAddress address, String headers) throws IOException {
    return exchange(address, Wire.http("POST /notes/dead", headers, ""));
  }

  @Test
  void httpNeedsTheTokenOnLoopbackToo() throws IOException {
    SocketAddress address = Wire.listenOnHttp(server());

    for (String given : List.of("", "Bearer", "Bearer " + TOKEN + "x", "Basic " + TOKEN, TOKEN)) {
      assertThat(sweep(address, "Host: localhost\r\nAuthorization: " + given + "\r\n"))
          .contains(" 401 ", "WWW-Authenticate: Bearer")
          .doesNotContain(TOKEN);
    }
    assertThat(exchange(address, Wire.http("GET /nothing", "Host: localhost\r\n", "")))
        .contains(" 401 ");
    assertThat(world.log).isEmpty();
    assertThat(sweep(address, LET_IN)).contains(" 200 ");
  }

  @Test
  void aForeignHostOrOriginIsRefusedEvenWithTheToken() throws IOException {
    URI url =
        server()
            .listen(
                HttpBinding.builder(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), TOKEN)
                    .allowHost("Proxy.test")
                    .build());
    SocketAddress address = new InetSocketAddress(url.getHost(), url.getPort());
    String token = "Authorization: Bearer " + TOKEN + "\r\n";

    for (String headers :
        List.of(
            "",
            "Host: page.test\r\n",
            "Host: 127.0.0.1.page.test\r\n",
            "Host: localhost\r\nHost: page.test\r\n",
            "Host: localhost\r\nOrigin: http://page.test\r\n",
            "Host: localhost:1\r\nOrigin: http://localhost:2\r\n",
            "Host: localhost\r\nOrigin: null\r\n")) {
      assertThat(sweep(address, headers + token)).as(headers).contains(" 403 ");
    }
    assertThat(world.log).isEmpty();
    for (String host :
        List.of("proxy.test", "[::1]:9", "127.0.0.1:9\r\nOrigin: http://127.0.0.1:9")) {
      assertThat(sweep(address, "Host: " + host + "\r\n" + token)).as(host).contains(" 200 ");
    }
  }

  @Test
  void aBindBeyondLoopbackAndAShortTokenAreRefused() {
    HttpBinding.Builder everywhere = HttpBinding.builder(new InetSocketAddress(0), TOKEN);

    assertThatThrownBy(everywhere::build).hasMessageContaining("beyondLoopback");
    assertThat(everywhere.beyondLoopback(true).build().toString()).doesNotContain(TOKEN);
    assertThatThrownBy(() -> HttpBinding.builder(new InetSocketAddress(0), "short"))
        .hasMessageContaining("16 characters");
  }

  @Test
  void onlyTheOwnerChoosesHomesAndABaseUrl() throws IOException {
    SessionServer server = server();
    SocketAddress address = Wire.listenOnHttp(server);
    String untouched = world.state();

    String home = folder.toString().replace('\\', '/');
    for (String choice :
        List.of("'homes':{'claude_code':'" + home + "'}", "'base_url':'http://127.0.0.1:1'")) {
      String keys = "'harness':'memory','session':'a'," + choice;
      Map.of(
              "delete", "{" + keys + "}",
              "plan", "{'verb':'delete'," + keys + "}",
              "plan_all", "{'verb':'delete','mutations':[{" + keys + "}]}",
              "mutate_all", "{'verb':'delete','mutations':[{" + keys + "}]}")
          .forEach(
              (method, body) ->
                  assertThat(post(address, "/harness/v1/sessions/" + method, body))
                      .contains(" 400 ", "cannot choose homes or base_url"));
      assertThat(
              Wire.stdio(
                  server,
                  Wire.request("harness.v1.sessions.plan", "{'verb':'delete'," + keys + "}")))
          .contains("would_run");
    }
    assertThat(world.state()).isEqualTo(untouched);
  }

  private static String post(SocketAddress address, String path, String body) {
    try {
      return exchange(address, Wire.http("POST " + path, LET_IN, json(body)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aRequestThatHttpCannotPlace() throws IOException {
    SocketAddress address = Wire.listenOnHttp(server());

    assertThat(exchange(address, Wire.http("GET /notes/dead", LET_IN, "")))
        .contains(" 405 ", "takes POST");
    assertThat(post(address, "/notes/a", "{'id':'b'}")).contains(" 400 ", "given twice");
    assertThat(post(address, "/notes/a?lines=1&lines=2", "")).contains(" 400 ", "given twice");
    assertThat(post(address, "/notes/%zz", "")).contains(" 400 ", "percent");
    assertThat(exchange(address, "nonsense\r\n\r\n")).contains(" 400 ", "not whole HTTP");
    assertThat(sweep(address, LET_IN + "X: y\r\n".repeat(101))).contains(" 400 ", "100 headers");
    assertThat(world.log).isEmpty();
    assertThat(post(address, "/harness/v1/sessions/discover?limit=1", "")).contains("next_cursor");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "no server listens on a socket there")
  void theSocketIsItsOwnersAndGoesWithItsServer() throws IOException {
    Path file = folder.resolve("run/s");
    SessionServer server = server();
    server.listen(file);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.getParent())))
        .isEqualTo("rwx------");
    assertThatThrownBy(() -> server().listen(file)).hasMessageContaining("listening there already");
    assertThat(exchange(UnixDomainSocketAddress.of(file), SWEEP)).contains("result");
    server.close();
    assertThat(file).doesNotExist();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "no server listens on a socket there")
  void aDeadSocketIsTakenOverAndNoOtherFile() throws IOException {
    Path dead = folder.resolve("dead");
    ServerSocketChannel.open(StandardProtocolFamily.UNIX)
        .bind(UnixDomainSocketAddress.of(dead))
        .close();
    Path notes = Files.writeString(folder.resolve("notes"), "mine");

    assertThat(exchange(Wire.listenOnSocket(server(), dead), SWEEP)).contains("result");
    assertThatThrownBy(() -> server().listen(notes)).hasMessageContaining("not a socket");
    assertThat(notes).hasContent("mine");
  }

  @Test
  void aFrameMayHave8MibWithItsNewline() throws IOException {
    SessionServer server = server();
    SocketAddress http = Wire.listenOnHttp(server);
    String largest = " ".repeat(LIMIT - SWEEP.length()) + SWEEP;
    String head = "POST /notes/dead HTTP/1.1\r\n" + LET_IN;

    assertThat(Wire.stdio(server, " " + largest + SWEEP).lines())
        .satisfiesExactly(
            first -> assertThat(first).contains("larger than 8 MiB"),
            second -> assertThat(second).contains("result"));
    // Neither of these ever ends its request.
    assertThat(exchange(http, head + "Content-Length: " + (LIMIT + 1) + "\r\n\r\n"))
        .contains(" 413 ");
    assertThat(
            exchange(
                http,
                head + "Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + " ".repeat(LIMIT + 1)))
        .contains(" 413 ");
    assertThat(world.log).hasSize(1);
  }

  @Test
  void soMayOneOnTheSocket() throws IOException {
    SocketAddress socket = Wire.listenOnSocket(server(), folder.resolve("s"));

    assertThat(exchange(socket, " ".repeat(LIMIT - SWEEP.length()) + SWEEP)).contains("result");
    assertThat(exchange(socket, "x".repeat(LIMIT + 1))).contains("larger than 8 MiB");
    assertThat(world.log).hasSize(1);
  }

  @Test
  void aSlowSenderIsToldAndItsPartIsNotRun() throws IOException {
    SessionServer server = server(builder -> builder.transferTimeout(Duration.ofMillis(500)));
    SocketAddress http = Wire.listenOnHttp(server);
    String head = "POST /notes/dead HTTP/1.1\r\n" + LET_IN;

    if (Wire.HAS_SOCKETS) {
      assertThat(exchange(Wire.listenOnSocket(server, folder.resolve("s")), SWEEP.strip()))
          .contains("did not arrive within 500 ms");
    }
    assertThat(exchange(http, head)).contains(" 408 ");
    assertThat(exchange(http, head + "Content-Length: 9\r\n\r\n{}")).contains(" 408 ");
    assertThat(world.log).isEmpty();
  }

  @Test
  void aSlowMethodHasNoLimit() throws IOException {
    SessionServer server = server(builder -> builder.transferTimeout(Duration.ofSeconds(1)));
    world.harness.misbehave(DoorFault.HANGS);

    assertThat(
            post(
                Wire.listenOnHttp(server),
                "/harness/v1/sessions/archive",
                "{'harness':'memory','session':'a','timeout_ms':1500}"))
        .contains(" 502 ", "TIMED_OUT");
  }

  @Test
  void aCallPastTheLimitIsToldAtOnce() throws Exception {
    Semaphore begun = new Semaphore(0);
    Semaphore mayEnd = new Semaphore(0);
    ServerMethod held =
        ServerMethod.builder("held", "POST", "/held")
            .build(
                params -> {
                  begun.release();
                  mayEnd.acquireUninterruptibly();
                  return true;
                });
    SessionServer server = server(builder -> builder.maxConnections(1).methods(List.of(held)));
    Map<SocketAddress, String> requests = new HashMap<>();
    requests.put(Wire.listenOnHttp(server), Wire.http("POST /held", LET_IN, ""));
    if (Wire.HAS_SOCKETS) {
      requests.put(Wire.listenOnSocket(server, folder.resolve("s")), Wire.request("held", "{}"));
    }

    for (Map.Entry<SocketAddress, String> each : requests.entrySet()) {
      try (SocketChannel first = SocketChannel.open(each.getKey())) {
        first.write(ByteBuffer.wrap(each.getValue().getBytes(UTF_8)));
        begun.acquire();
        assertThat(exchange(each.getKey(), each.getValue())).contains("1 connections already");
        mayEnd.release(2);
        assertThat(Channels.newInputStream(first).readAllBytes()).asString(UTF_8).contains("true");
      }
      assertThat(exchange(each.getKey(), each.getValue())).contains("true");
      assertThat(begun.drainPermits()).isOne();
    }
  }

  @Test
  void silentConnectionsKeepNobodyOut() throws IOException {
    SessionServer server =
        server(
            builder ->
                builder.transferTimeout(Duration.ofMinutes(10)).lobbyGrace(Duration.ofMillis(100)));
    SocketAddress http = Wire.listenOnHttp(server);
    SocketAddress socket = Wire.listenOnSocket(server, folder.resolve("s"));
    List<SocketChannel> silent = new ArrayList<>();
    try {
      for (int i = 0; i < 200; i++) {
        SocketChannel overHttp = SocketChannel.open(http);
        silent.add(overHttp);
        overHttp.write(UTF_8.encode(i % 2 == 0 ? "POST /notes/dead HTTP/1.1\r\nHost: lo" : ""));
        silent.add(SocketChannel.open(socket));
      }

      assertThat(sweep(http, LET_IN)).contains(" 200 ");
      assertThat(exchange(socket, SWEEP)).contains("result");
      assertThat(Channels.newInputStream(silent.get(1)).readAllBytes())
          .asString(UTF_8)
          .contains("-32002", "longest");
      assertThat(world.log).hasSize(2);
    } finally {
      for (SocketChannel each : silent) {
        each.close();
      }
    }
  }

  @Test
  void aHeadMayHave64KibInAll() throws IOException {
    SocketAddress address = Wire.listenOnHttp(server());
    String header = "X: " + "y".repeat(15_000) + "\r\n";

    assertThat(sweep(address, LET_IN + header.repeat(4))).contains(" 200 ");
    assertThat(sweep(address, LET_IN + header.repeat(5))).contains(" 400 ", "64 KiB in all");
  }

  @Test
  void aMethodThatRunsOutOfMemoryIsAnsweredToo() throws IOException {
    ServerMethod greedy =
        ServerMethod.builder("greedy", "POST", "/greedy")
            .build(params -> new long[Integer.MAX_VALUE].length);
    SessionServer server = server(builder -> builder.methods(List.of(greedy)));

    assertThat(Wire.stdio(server, Wire.request("greedy", "{}")))
        .contains("\"id\":1,", "-32603", "out of memory", "UNKNOWN");
    assertThat(post(Wire.listenOnHttp(server), "/greedy", "")).contains(" 500 ", "out of memory");
  }

  @Test
  void aFilterTooLongToCopyForEachHarnessIsRefused() throws IOException {
    String params = "{'search':'" + "x".repeat(65_537) + "'}";

    assertThat(Wire.stdio(server(), Wire.request("harness.v1.sessions.discover", params)))
        .contains("-32602", "search is longer than 65536");
  }

  @Test
  void anIdThatIsTooLongToRepeatIsRefused() throws IOException {
    String request = json("{'jsonrpc':'2.0','method':'notes.sweep','id':'%s'}");

    assertThat(Wire.stdio(server(), request.formatted("x".repeat(4097))))
        .contains("-32600", "\"id\":null", "4096");
    assertThat(world.log).isEmpty();
  }
}
