package dev.sessioncontrol.idehost;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okio.ByteString;

/** An OpenCode server and an OpenClaw gateway with no conversations, made of the JDK alone. */
final class StubServer implements AutoCloseable {
  private static final Pattern SOCKET_KEY = Pattern.compile("(?i)Sec-WebSocket-Key: (\\S+)");
  private static final Pattern REQUEST_ID = Pattern.compile("\"id\":(\"\\w+\")");

  /** Serves both as the gateway's greeting and as its list. */
  private static final String PAYLOAD =
      "{\"features\":{\"methods\":[\"sessions.list\"]},\"sessions\":[]}";

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger connections = new AtomicInteger();

  StubServer() throws IOException {
    new Thread(this::serve, "stub-server").start();
  }

  int port() {
    return listener.getLocalPort();
  }

  int connections() {
    return connections.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  /** One at a time, so a socket that a closed control left open would stop the next round. */
  private void serve() {
    while (!listener.isClosed()) {
      try (Socket socket = listener.accept()) {
        connections.incrementAndGet();
        socket.setTcpNoDelay(true);
        answer(
            new DataInputStream(new BufferedInputStream(socket.getInputStream())),
            socket.getOutputStream());
      } catch (IOException e) {
        // The client hung up, or the test is over.
      }
    }
  }

  private static void answer(DataInputStream in, OutputStream out) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) in.readUnsignedByte());
    }
    Matcher key = SOCKET_KEY.matcher(head);
    if (!key.find()) {
      out.write(
          "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n[]"
              .getBytes(UTF_8));
      return;
    }
    String accept =
        ByteString.encodeUtf8(key.group(1) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")
            .sha1()
            .base64();
    out.write(
        ("HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
                + accept
                + "\r\n\r\n")
            .getBytes(UTF_8));
    writeFrame(out, "{\"type\":\"event\",\"event\":\"connect.challenge\"}");
    for (Matcher id = REQUEST_ID.matcher(readFrame(in)); id.find(); id.reset(readFrame(in))) {
      writeFrame(
          out,
          "{\"type\":\"res\",\"ok\":true,\"id\":" + id.group(1) + ",\"payload\":" + PAYLOAD + "}");
    }
  }

  private static String readFrame(DataInputStream in) throws IOException {
    int length = in.readUnsignedShort() & 0x7F;
    byte[] text = new byte[length == 126 ? in.readUnsignedShort() : length];
    byte[] mask = in.readNBytes(4);
    in.readFully(text);
    for (int i = 0; i < text.length; i++) {
      text[i] ^= mask[i % 4];
    }
    return new String(text, UTF_8);
  }

  /** The text is ASCII, and under 126 characters long. */
  private static void writeFrame(OutputStream out, String text) throws IOException {
    out.write(new byte[] {(byte) 0x81, (byte) text.length()});
    out.write(text.getBytes(UTF_8));
  }
}
