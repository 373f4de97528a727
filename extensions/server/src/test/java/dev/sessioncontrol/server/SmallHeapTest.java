package dev.sessioncontrol.server;

import static dev.sessioncontrol.server.Wire.LET_IN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A server that has 128 MB, and that exits if it ever runs out of them. */
@Tag("stress")
class SmallHeapTest {
  private static final int LARGE = 8_000_000;

  enum Transport {
    STDIO,
    SOCKET,
    HTTP
  }

  static final class Served {
    public static void main(String[] args) throws IOException {
      World world = new World();
      SessionServer server = SessionServer.builder(world.control).build();
      server.listen(Path.of(args[0], "s"));
      System.out.println(((InetSocketAddress) Wire.listenOnHttp(server)).getPort());
      server.serve(System.in, System.out);
    }

    private Served() {}
  }

  @TempDir Path folder;
  private final ExecutorService callers = Executors.newCachedThreadPool();
  private Process server;
  private BufferedReader replies;
  private SocketAddress http;

  @BeforeEach
  void start() throws IOException {
    server =
        Jvm.own().command(folder, Served.class, "-Xmx128m", "-XX:+ExitOnOutOfMemoryError").start();
    replies = server.inputReader(UTF_8);
    http =
        new InetSocketAddress(
            InetAddress.getLoopbackAddress(), Integer.parseInt(replies.readLine()));
  }

  @AfterEach
  void stop() throws InterruptedException {
    server.destroyForcibly().waitFor();
    callers.shutdownNow();
  }

  @ParameterizedTest
  @EnumSource
  void everyLargeRequestIsAnswered(Transport transport) throws Exception {
    String tinyValues = "{'verb':'delete','mutations':[" + "{},".repeat(LARGE / 3) + "{}]}";
    // One wide character makes Java keep two bytes for each of the others too.
    String longText = "{'harness':'memory','session':'a','title':'" + "x".repeat(LARGE) + "日'}";
    String item = "{'harness':'memory','session':'b'}";
    String batch = "{'verb':'archive','mutations':[" + (item + ",").repeat(999) + item + "]}";

    assertThat(ask(transport, "plan_all", tinyValues, 2))
        .allSatisfy(reply -> assertThat(reply).contains("memory", "Split it", "\"NONE\""))
        .allMatch(reply -> reply.contains(transport == Transport.HTTP ? " 413 " : "\"id\":1,"));
    assertThat(ask(transport, "rename", longText, 16))
        .allSatisfy(reply -> assertThat(reply).contains("BAD_ARGUMENT", "title"));
    assertThat(ask(transport, "plan_all", batch, 1).get(0)).contains("\"index\":999,\"plan\"");
  }

  /** Sends a request many times at once, and returns the replies. */
  private List<String> ask(Transport transport, String method, String params, int times)
      throws Exception {
    byte[] request =
        (transport == Transport.HTTP
                ? Wire.http("POST /harness/v1/sessions/" + method, LET_IN, Wire.json(params))
                : Wire.request("harness.v1.sessions." + method, params))
            .getBytes(UTF_8);
    Callable<String> call =
        switch (transport) {
          case STDIO -> () -> onStdio(request);
          case SOCKET ->
              () -> Wire.exchange(UnixDomainSocketAddress.of(folder.resolve("s")), request);
          case HTTP -> () -> Wire.exchange(http, request);
        };
    List<String> answers = new ArrayList<>();
    for (Future<String> answer : callers.invokeAll(Collections.nCopies(times, call))) {
      answers.add(answer.get());
    }
    return answers;
  }

  private String onStdio(byte[] request) throws IOException {
    OutputStream requests = server.getOutputStream();
    synchronized (requests) {
      requests.write(request);
      requests.flush();
    }
    return String.valueOf(replies.readLine());
  }
}
