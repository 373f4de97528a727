package dev.sessioncontrol.support.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @Test
  void keepsEveryValueFromReadingToWriting() {
    String text = "{\"a\":[1,2.50,123456789012345678901234567890,true,null,\"é\\n\"],\"b\":{}}";

    assertThat(Json.write(Json.parse("\uFEFF" + text + "\r\n"))).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "{", "[1,", "{\"a\":", "{} {}", "<html>"})
  void anythingButOneValueIsMissing(String text) {
    assertThat(Json.parse(text).isMissingNode()).isTrue();
  }

  @Test
  void deepNestingIsRefusedWithoutOverflowingTheStack() {
    assertThat(Json.parse("[".repeat(100_000) + "]".repeat(100_000)).isMissingNode()).isTrue();
  }

  @Test
  void aTimeIsReadHoweverItsSeparatorAndOffsetAreSpelled() {
    assertThat(
            List.of(
                "2026-03-01T10:00:00Z",
                "2026-03-01 10:00:00.000z",
                "2026-03-01T15:30:00+05:30",
                "2026-03-01T15:30:00+0530"))
        .map(text -> Json.time(TextNode.valueOf(text)))
        .containsOnly(Instant.parse("2026-03-01T10:00:00Z"));
    assertThat(List.of("2026-03-01T10:00:00", "2026-02-30T10:00:00Z", ""))
        .map(text -> Json.time(TextNode.valueOf(text)))
        .containsOnlyNulls();
  }
}
