package dev.sessioncontrol.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.OS;

/** Bytes to and from a server, with none of the project's client code between. */
final class Wire {
  static final String TOKEN = "made-up-token-0123456789";
  static final String LET_IN = "Host: localhost\r\nAuthorization: Bearer " + TOKEN + "\r\n";

  /** No server listens on a socket on Windows. */
  static final boolean HAS_SOCKETS = !OS.WINDOWS.isCurrentOs();

  private Wire() {}

  /** Lets JSON be written with single quotes. */
  static String json(String text) {
    return text.replace('\'', '"');
  }

  static String request(String method, String params) {
    return json("{'jsonrpc':'2.0','id':1,'method':'" + method + "','params':" + params + "}\n");
  }

  static JsonObject parse(String json) {
    return JsonObject.of(JsonValues.parse(json.getBytes(UTF_8)), "the answer");
  }

  static String stdio(SessionServer server, String input) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    server.serve(new ByteArrayInputStream(input.getBytes(UTF_8)), out);
    return out.toString(UTF_8);
  }

  static SocketAddress listenOnSocket(SessionServer server, Path file) throws IOException {
    assumeTrue(HAS_SOCKETS, "no server listens on a socket on Windows");
    server.listen(file);
    return UnixDomainSocketAddress.of(file);
  }

  static SocketAddress listenOnHttp(SessionServer server) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    URI url = server.listen(HttpBinding.builder(new InetSocketAddress(loopback, 0), TOKEN).build());
    return new InetSocketAddress(loopback, url.getPort());
  }

  /** Sends text, keeps its own side open, and reads until the server closes. */
  static String exchange(SocketAddress address, String text) throws IOException {
    return exchange(address, text.getBytes(UTF_8));
  }

  static String exchange(SocketAddress address, byte[] bytes) throws IOException {
    try (SocketChannel channel = SocketChannel.open(address)) {
      Channels.newOutputStream(channel).write(bytes);
      return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
    }
  }

  static String http(String verbAndPath, String headers, String body) {
    int length = body.getBytes(UTF_8).length;
    return verbAndPath
        + " HTTP/1.1\r\n"
        + headers
        + "Content-Length: "
        + length
        + "\r\n\r\n"
        + body;
  }

  static int status(String response) {
    return Integer.parseInt(response.substring("HTTP/1.1 ".length(), "HTTP/1.1 200".length()));
  }

  static String body(String response) {
    return response.substring(response.indexOf("\r\n\r\n") + 4);
  }
}
