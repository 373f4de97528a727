package dev.sessioncontrol.server;

import static dev.sessioncontrol.server.Wire.LET_IN;
import static dev.sessioncontrol.server.Wire.exchange;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text arrives whole, or its request is refused. */
class EncodingTest {
  private static final String RENAME = "POST /harness/v1/sessions/rename";

  @AutoClose private final World world = new World();

  @AutoClose
  private final SessionServer server =
      SessionServer.builder(world.control).methods(world.notes()).build();

  @ParameterizedTest
  @ValueSource(strings = {"caf%E9", "%C0%AF", "%ED%A0%80", "%E6%97", "a%+1", "a%-0", "a%4", "a%"})
  void aUrlThatIsNotPercentEncodedUtf8IsRefused(String text) throws IOException {
    SocketAddress http = Wire.listenOnHttp(server);
    String untouched = world.state();

    assertThat(exchange(http, rename(text))).contains(" 400 ", "percent");
    assertThat(exchange(http, Wire.http("POST /notes/" + text, LET_IN, "")))
        .contains(" 400 ", "percent");
    assertThat(world.state()).isEqualTo(untouched);
  }

  @Test
  void aSoundUrlKeepsEveryCharacter() throws IOException {
    SocketAddress http = Wire.listenOnHttp(server);

    exchange(http, rename("caf%C3%a9+%2B%25%F0%9F%99%82"));
    exchange(http, Wire.http("POST /notes/a+b%2Fc", LET_IN, ""));

    assertThat(world.harness.row(World.ref("a")).orElseThrow().title()).contains("café +%🙂");
    assertThat(world.log).containsExactly("a+b/c");
  }

  /** Latin-1, two overlong forms, half a surrogate pair, and a code past the last. */
  @ParameterizedTest
  @ValueSource(strings = {"e9", "c0af", "e080af", "eda080", "f4908080"})
  void aBodyThatIsNotUtf8IsRefusedOnEveryTransport(String hex, @TempDir Path folder)
      throws IOException {
    String bytes = new String(HexFormat.of().parseHex(hex), ISO_8859_1);
    String params = Wire.json("{'harness':'memory','session':'a','title':'caf" + bytes + "'}");
    byte[] line = Wire.request("harness.v1.sessions.rename", params).getBytes(ISO_8859_1);
    String post =
        RENAME + " HTTP/1.1\r\n" + LET_IN + "Content-Length: " + params.length() + "\r\n\r\n";
    String untouched = world.state();
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    server.serve(new ByteArrayInputStream(line), out);

    assertThat(out.toString(UTF_8)).contains("-32700", "UTF-8");
    if (Wire.HAS_SOCKETS) {
      assertThat(exchange(Wire.listenOnSocket(server, folder.resolve("s")), line))
          .contains("-32700", "UTF-8");
    }
    assertThat(exchange(Wire.listenOnHttp(server), (post + params).getBytes(ISO_8859_1)))
        .contains(" 400 ", "UTF-8");
    assertThat(world.state()).isEqualTo(untouched);
  }

  private static String rename(String title) {
    return Wire.http(RENAME + "?harness=memory&session=a&title=" + title, LET_IN, "");
  }
}
