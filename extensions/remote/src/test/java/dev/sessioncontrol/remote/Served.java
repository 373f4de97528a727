package dev.sessioncontrol.remote;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.server.HttpBinding;
import dev.sessioncontrol.server.SessionServer;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.condition.OS;

/** A real server of a control, and the way to it by one transport. */
final class Served implements AutoCloseable {
  static final String TOKEN = "made-up-token-0123456789";
  static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  enum Transport {
    HTTP,
    SOCKET,
    COMMAND
  }

  /** For a test to which the transport is all the same. */
  static final Transport USUAL = OS.WINDOWS.isCurrentOs() ? Transport.HTTP : Transport.SOCKET;

  final SessionControl local;
  final RemoteSessionControl.Builder remote;
  private final SessionServer server;
  private Listener bridged;

  Served(Transport transport, Path folder, HarnessAdapter... adapters) throws IOException {
    this(
        transport,
        folder,
        LocalSessionControl.builder().environment(Map.of()).adapters(adapters).build());
  }

  Served(Transport transport, Path folder, SessionControl local) throws IOException {
    this.local = local;
    this.server = SessionServer.builder(local).build();
    Path socket = Files.createTempDirectory(folder, "").resolve("s");
    this.remote =
        switch (transport) {
          case HTTP ->
              RemoteSessionControl.overHttp(
                  server.listen(HttpBinding.builder(LOOPBACK, TOKEN).build()), TOKEN);
          case SOCKET -> {
            assumeFalse(OS.WINDOWS.isCurrentOs(), "no server listens on a socket on Windows");
            server.listen(socket);
            yield RemoteSessionControl.overSocket(socket);
          }
          case COMMAND -> {
            bridged =
                Listener.onLoopback(
                    channel ->
                        server.serve(Channels.newInputStream(channel), Bridge.output(channel)));
            yield RemoteSessionControl.overCommand(Bridge.command(bridged), Map.of());
          }
        };
  }

  @Override
  public void close() throws IOException {
    if (bridged != null) {
      bridged.close();
    }
    server.close();
    local.close();
  }
}
