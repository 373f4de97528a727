package dev.sessioncontrol.orchestrator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.support.internal.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Assumptions;

/** Serves a home's socket from this JVM, whose id it puts in the lock. */
final class FakeDaemon implements AutoCloseable {
  /** What the daemon does with a request. The connection is closed afterwards. */
  interface Behaviour {
    void serve(Call call) throws Exception;
  }

  /** One request and its connection. */
  record Call(JsonNode request, FakeHome home, SocketChannel channel) {
    String reason() {
      return request.path("op").asText().substring("sessions.".length());
    }

    Optional<Saved> live() {
      return home.live(request.path("profile").asText(), request.at("/args/surface").asText());
    }

    /** Ends the live binding as the reducer does, and returns the reply. */
    String apply() throws Exception {
      Saved live = live().orElse(null);
      if (live == null) {
        return error("no live conversation on " + request.at("/args/surface").asText());
      }
      home.end(live, reason());
      return live.reply(reason());
    }

    void send(String text) throws IOException {
      channel.write(UTF_8.encode(text));
    }

    void reply(String line) throws IOException {
      send(line + "\n");
    }

    /** Says nothing until the client hangs up. */
    void hang() throws IOException {
      channel.read(ByteBuffer.allocate(1));
    }
  }

  static final Behaviour SOUND = call -> call.reply(call.apply());

  final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  volatile Behaviour behaviour = SOUND;

  private final FakeHome home;
  private final ServerSocketChannel server = openChannel();
  private final FutureTask<Void> serving = new FutureTask<>(this::serve);

  FakeDaemon(FakeHome home) throws IOException {
    this.home = home;
    home.lockFor(ProcessHandle.current().pid());
    server.bind(UnixDomainSocketAddress.of(home.root.resolve("orchestrator.sock")));
    DaemonThreads.start("fake-daemon", serving);
  }

  private static ServerSocketChannel openChannel() throws IOException {
    try {
      return ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    } catch (UnsupportedOperationException e) {
      return Assumptions.abort("this system, like Wine, has no Unix sockets");
    }
  }

  static String error(String words) {
    return Json.write(Json.object().put("ok", false).put("error", words));
  }

  /** Leaves the lock and the socket's file, as a crash does. Fails if a behaviour did. */
  @Override
  public void close() throws IOException {
    server.close();
    assertThat(serving).succeedsWithin(Duration.ofSeconds(30));
  }

  private Void serve() throws Exception {
    while (server.isOpen()) {
      try (SocketChannel channel = server.accept()) {
        String line = new BufferedReader(Channels.newReader(channel, UTF_8)).readLine();
        if (line != null) {
          JsonNode request = Json.parse(line);
          requests.add(request);
          behaviour.serve(new Call(request, home, channel));
        }
      } catch (IOException e) {
        // The client hung up, or the server was closed.
      }
    }
    return null;
  }
}
