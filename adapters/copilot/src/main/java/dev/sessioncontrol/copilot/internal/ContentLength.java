package dev.sessioncontrol.copilot.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.process.Framing;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts each message after a header with its length in bytes, as language servers do. */
final class ContentLength implements Framing {
  private static final Pattern HEADER = Pattern.compile("(?i)Content-Length: *(\\d{1,18})");
  private static final int LONGEST_HEADER = 8 * 1024;

  @Override
  public byte[] frame(String message) {
    String body = message + "\n";
    return ("Content-Length: " + Text.utf8Length(body) + "\r\n\r\n" + body).getBytes(UTF_8);
  }

  /** Passes over other headers, and so over a banner too. */
  @Override
  public void read(InputStream output, int longest, Consumer<String> each) throws IOException {
    InputStream in = new BufferedInputStream(output);
    long length = -1;
    for (String line = nextLine(in); line != null; line = nextLine(in)) {
      Matcher header = HEADER.matcher(line);
      if (header.matches()) {
        length = Long.parseLong(header.group(1));
      } else if (length > longest) {
        throw new IOException("A message is longer than " + longest + " bytes");
      } else if (line.isEmpty() && length >= 0) {
        byte[] body = in.readNBytes((int) length);
        if (body.length < length) {
          throw new EOFException("The output ended within a message");
        }
        each.accept(new String(body, UTF_8));
        length = -1;
      }
    }
  }

  private static @Nullable String nextLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next >= 0; next = in.read()) {
      if (next == '\n') {
        return line.toString().strip();
      }
      if (line.append((char) next).length() > LONGEST_HEADER) {
        throw new IOException("A header is longer than " + LONGEST_HEADER + " bytes");
      }
    }
    return null;
  }
}
