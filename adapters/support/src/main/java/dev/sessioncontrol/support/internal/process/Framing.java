package dev.sessioncontrol.support.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.host.internal.files.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** How the messages to and from a child are told apart. */
public interface Framing {
  /** One message a line. A line that is no JSON object, such as a banner, is passed over. */
  Framing LINES =
      new Framing() {
        @Override
        public byte[] frame(String message) {
          return (message + "\n").getBytes(UTF_8);
        }

        @Override
        public void read(InputStream output, int longest, Consumer<String> each)
            throws IOException {
          Lines lines = new Lines(output, longest);
          for (String line = lines.next(); line != null; line = lines.next()) {
            if (line.startsWith("{")) {
              each.accept(line);
            }
          }
        }
      };

  byte[] frame(String message);

  /**
   * Hands on each message until the output ends, and throws at one of over {@code longest} bytes.
   */
  void read(InputStream output, int longest, Consumer<String> each) throws IOException;
}
