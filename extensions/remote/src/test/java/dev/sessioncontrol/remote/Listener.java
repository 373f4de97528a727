package dev.sessioncontrol.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.condition.OS;

/** Runs a script on each connection to an address of this machine. */
final class Listener implements AutoCloseable {
  interface Script {
    void run(SocketChannel channel) throws Exception;
  }

  final AtomicInteger accepted = new AtomicInteger();
  private final ServerSocketChannel channel;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private Listener(ServerSocketChannel channel, SocketAddress address, Script script)
      throws IOException {
    this.channel = channel.bind(address, 128);
    threads.execute(() -> acceptAll(script));
  }

  static Listener onSocket(Path socket, Script script) throws IOException {
    assumeFalse(OS.WINDOWS.isCurrentOs(), "Wine has no Unix sockets");

    return new Listener(
        ServerSocketChannel.open(StandardProtocolFamily.UNIX),
        UnixDomainSocketAddress.of(socket),
        script);
  }

  static Listener onLoopback(Script script) throws IOException {
    return new Listener(ServerSocketChannel.open(), Served.LOOPBACK, script);
  }

  /** Reads a request, whose JSON ends in a newline on every transport, and answers with text. */
  static Script answering(String text) {
    return channel -> {
      BufferedReader request = new BufferedReader(Channels.newReader(channel, UTF_8));
      if (request.lines().anyMatch(line -> line.startsWith("{"))) {
        Bridge.output(channel).write(text.replace('\'', '"').getBytes(UTF_8));
      }
    };
  }

  static Script hanging() {
    return channel -> Channels.newInputStream(channel).readAllBytes();
  }

  static Script flooding(String start) {
    return channel -> {
      answering(start).run(channel);
      while (channel.isOpen()) {
        channel.write(ByteBuffer.allocate(64 * 1024));
      }
    };
  }

  URI url() {
    return URI.create(
        "http://" + Served.LOOPBACK.getHostString() + ":" + channel.socket().getLocalPort());
  }

  @Override
  public void close() throws IOException {
    channel.close();
    DaemonThreads.stop(threads);
  }

  private void acceptAll(Script script) {
    try {
      while (true) {
        SocketChannel peer = channel.accept();
        accepted.incrementAndGet();
        threads.execute(
            () -> {
              try (peer) {
                script.run(peer);
              } catch (Exception e) {
                // The client has gone, which is how most scripts end.
              }
            });
      }
    } catch (IOException e) {
      // Closed.
    }
  }
}
