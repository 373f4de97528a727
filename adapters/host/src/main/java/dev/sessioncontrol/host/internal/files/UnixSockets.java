package dev.sessioncontrol.host.internal.files;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;

/** Opens the client's end of a Unix socket. */
public final class UnixSockets {
  private UnixSockets() {}

  /** Returns a channel that is yet to connect. A system without such sockets is an I/O error. */
  public static SocketChannel open() throws IOException {
    try {
      return SocketChannel.open(StandardProtocolFamily.UNIX);
    } catch (UnsupportedOperationException e) {
      throw new IOException("this system has no Unix sockets", e);
    }
  }
}
