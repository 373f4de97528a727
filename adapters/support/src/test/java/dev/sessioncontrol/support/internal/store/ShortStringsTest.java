package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.StringReader;
import org.junit.jupiter.api.Test;

class ShortStringsTest {
  @Test
  void stringsUpToTheLimitPassUnchanged() throws IOException {
    String json = "{\"abc\":[\"\\\"\\\\\\u00e9\",12345678,\"\"]}";
    assertThat(shorten(json)).isEqualTo(Json.parse(json));
  }

  @Test
  void anEscapeIsOneCharacterAndIsNeverSplit() throws IOException {
    JsonNode cut = shorten("[\"ab\\u00e9\\u00e9cd\\\"\\\\\",\"end\"]");
    assertThat(cut.path(0).asText()).startsWith("abé").doesNotContain("éé");
    assertThat(ShortStrings.lostFrom(cut.path(0).asText())).isEqualTo(5);
    assertThat(cut.path(1).asText()).isEqualTo("end");
  }

  @Test
  void theLossesOfJoinedStringsAddUp() throws IOException {
    JsonNode cut = shorten("[\"abcd\",\"" + "\\n".repeat(10_003) + "\"]");
    assertThat(ShortStrings.lostFrom(cut.path(0).asText() + cut.path(1).asText()))
        .isEqualTo(10_001);
    assertThat(ShortStrings.lostFrom("whole")).isZero();
  }

  private static JsonNode shorten(String json) throws IOException {
    return Json.parse(new ShortStrings(new StringReader(json), 3), key -> true);
  }
}
