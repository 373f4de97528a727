package dev.sessioncontrol.support.internal;

import static org.assertj.core.api.Assertions.assertThat;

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
}
