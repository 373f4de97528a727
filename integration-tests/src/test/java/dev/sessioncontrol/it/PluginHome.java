package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.it.hosted.Plugin;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A home for {@link Plugin} that needs each of our libraries: a real Codex thread in SQLite and
 * zstd, a native conversation, and a server with none.
 */
final class PluginHome implements AutoCloseable {
  private final RealCodex codex;
  private final SessionRef thread;
  private final HttpServer server;

  PluginHome(Path folder) throws IOException {
    codex = new RealCodex(folder, RealCodex.CURRENT);
    thread = codex.create("the flaky test");
    Path rollout = codex.rollouts(thread).get(0);
    try (OutputStream packed =
        new ZstdOutputStream(Files.newOutputStream(Path.of(rollout + ".zst")))) {
      Files.copy(rollout, packed);
    }
    Files.delete(rollout);
    NativeStore.atDefault(codex.lab.environment)
        .save("own", "Own", List.of(NativeMessage.user("another flaky test")));

    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("[]".getBytes(UTF_8));
          }
        });
    server.start();
    codex.lab.environment.put(Plugin.SERVER, "http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Runs a JVM in this home, and returns the lines that it printed. */
  List<String> java(Stream<String> arguments) throws Exception {
    Stream<String> options =
        Stream.of(
            "-Duser.home=" + codex.lab.home,
            Lab.FIRST_COMPILER_ONLY,
            // Later JDKs keep an unloaded class by a soft reference.
            "-XX:SoftRefLRUPolicyMSPerMB=0");
    return codex
        .lab
        .run(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            Stream.concat(options, arguments).toArray(String[]::new))
        .succeeded()
        .out()
        .lines()
        .toList();
  }

  void assertUsed(List<String> printed) throws Exception {
    assertThat(printed)
        .contains(
            "listed: 2",
            "codex: found 1, exported true",
            "supercode: found 1, exported true",
            "server's problems: []");
    assertThat(codex.stored(thread)).isEqualTo(RealCodex.Stored.ARCHIVED);
  }

  @Override
  public void close() {
    server.stop(0);
    codex.close();
  }
}
