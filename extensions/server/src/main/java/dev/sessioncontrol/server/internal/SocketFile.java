package dev.sessioncontrol.server.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.host.internal.threads.Log;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import jdk.net.ExtendedSocketOptions;

/** A bound Unix socket that belongs to one user. */
public record SocketFile(
    Path path, ServerSocketChannel channel, UserPrincipal owner, Object identity) {
  private static final int TYPE_BITS = 0xF000;
  private static final int SOCKET_TYPE = 0xC000;

  public static SocketFile bind(Path path) throws IOException {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      throw new IOException("A socket cannot be kept to its owner on this system. Use stdio.");
    }
    StateFiles.createFolderOf(path);
    if (Files.exists(path, NOFOLLOW_LINKS)) {
      removeIfDead(path);
    }
    ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      channel.bind(UnixDomainSocketAddress.of(path), Acceptor.BACKLOG);
      // Another user who connects before this is turned away by isOwner.
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
      return new SocketFile(path, channel, Files.getOwner(path, NOFOLLOW_LINKS), identityOf(path));
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  boolean isOwner(SocketChannel peer) throws IOException {
    return peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(owner);
  }

  /** Removes the file, unless another has taken its place. */
  public void remove() {
    Log.closing(
        () -> {
          if (identity.equals(identityOf(path))) {
            Files.delete(path);
          }
        });
  }

  private static Object identityOf(Path path) throws IOException {
    return Files.readAttributes(path, "unix:dev,ino", NOFOLLOW_LINKS);
  }

  private static void removeIfDead(Path path) throws IOException {
    int mode = (Integer) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS);
    if ((mode & TYPE_BITS) != SOCKET_TYPE) {
      throw new IOException("The path is taken by something that is not a socket.");
    }
    try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
      probe.configureBlocking(false);
      probe.connect(UnixDomainSocketAddress.of(path));
    } catch (ConnectException nobodyListens) {
      Files.deleteIfExists(path);
      return;
    }
    throw new IOException("A server is listening there already.");
  }
}
