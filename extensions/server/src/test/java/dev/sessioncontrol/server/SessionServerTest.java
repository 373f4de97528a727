package dev.sessioncontrol.server;

import static dev.sessioncontrol.server.Wire.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The table, the JSON-RPC envelope, and the end of a server. */
class SessionServerTest {
  private final World world = new World();
  private final SessionServer server =
      SessionServer.builder(world.control).methods(world.notes()).build();

  @AfterEach
  void close() {
    server.close();
    world.close();
  }

  private void assertRefusedAtStart(String name, String path, String message) {
    ServerMethod method =
        ServerMethod.builder(name, "POST", path).optional("key", ParamType.TEXT).build(params -> 1);
    SessionServer.Builder builder =
        SessionServer.builder(world.control).methods(world.notes()).methods(List.of(method));

    assertThatThrownBy(builder::build).hasMessageContaining(message);
  }

  @Test
  void aNameOrARouteTakenTwiceFailsAtStart() {
    assertRefusedAtStart("notes.add", "/other", "notes.add is defined twice");
    assertRefusedAtStart("harness.v1.sessions.delete", "/other", "is defined twice");
    assertRefusedAtStart("other", "/notes/{key}", "notes.add and other have the same HTTP route");
  }

  @Test
  void notificationsArraysAndIds() throws IOException {
    String notification = "{'jsonrpc':'2.0','method':'notes.sweep'}";
    String named = "{'jsonrpc':'2.0','id':'é','method':'notes.sweep'}";

    assertThat(Wire.stdio(server, json("\uFEFF" + notification + "\r\n\r\n"))).isEmpty();
    assertThat(Wire.stdio(server, json("[" + notification + "," + named + "]")))
        .isEqualTo(json("[{'jsonrpc':'2.0','id':'é','result':true}]\n"));
    assertThat(world.log).hasSize(3);
  }

  @Test
  void aFaultyEnvelopeRunsNothing() throws IOException {
    for (String request :
        List.of(
            "[]",
            "7",
            "{'id':1,'method':'notes.sweep'}",
            "{'jsonrpc':'2.0','id':{},'method':'notes.sweep'}",
            "{'jsonrpc':'2.0','id':1,'method':'notes.sweep','parms':{}}")) {
      assertThat(Wire.stdio(server, json(request))).as(request).contains("-32600");
    }
    assertThat(world.log).isEmpty();
  }

  @Test
  void aLongPipeIsAnsweredInFull() throws IOException {
    String replies = Wire.stdio(server, Wire.request("notes.sweep", "{}").repeat(500));

    assertThat(replies.lines())
        .hasSize(500)
        .containsOnly(json("{'jsonrpc':'2.0','id':1,'result':true}"));
  }

  @Test
  void closeEndsConnectionsBatchesAndThreads(@TempDir Path folder) throws Exception {
    Set<Thread> earlier = Thread.getAllStackTraces().keySet();
    Wire.listenOnHttp(server);
    try (SocketChannel silent =
        SocketChannel.open(Wire.listenOnSocket(server, folder.resolve("s")))) {
      Wire.stdio(
          server,
          Wire.request("harness.v1.runtimes.resume", "{'harness':'hermes','runtime_id':'h'}"));
      Wire.stdio(
          server,
          Wire.request(
              "harness.v1.sessions.mutate_all",
              "{'verb':'delete','stepwise':true,'call':'c','mutations':"
                  + "[{'harness':'memory','session':'a'},{'harness':'memory','session':'b'}]}"));

      server.close();

      assertThat(silent.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
    assertThat(world.log).containsExactly("connected", "closed");
    assertThat(world.harness.row(World.ref("a"))).isEmpty();
    assertThat(world.harness.row(World.ref("b"))).isPresent();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!earlier.contains(thread) && thread.getName().startsWith("session-control-server")) {
        thread.join(10_000);
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
    assertThatThrownBy(() -> Wire.stdio(server, "")).isInstanceOf(IllegalStateException.class);
  }
}
