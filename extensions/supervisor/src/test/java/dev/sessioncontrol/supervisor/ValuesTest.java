package dev.sessioncontrol.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ValuesTest {
  private static Registration launchWith(String prompt) {
    return Registration.builder("demo").cwd(Path.of("/app")).arguments(List.of(prompt)).build();
  }

  private static void assertComparesAndHides(Function<String, Object> value) {
    assertThat(value.apply("secret"))
        .isEqualTo(value.apply("secret"))
        .hasSameHashCodeAs(value.apply("secret"))
        .isNotEqualTo(value.apply("another"))
        .asString()
        .doesNotContain("secret");
  }

  @Test
  void valuesCompareByWhatTheyDoNotPrint() {
    assertComparesAndHides(ValuesTest::launchWith);
    assertComparesAndHides(token -> LaunchClaim.of("terminal", "pane", token));
    assertComparesAndHides(text -> PaneOutput.of(text, null));
    assertComparesAndHides(
        payload -> HookEvent.of(1, new UUID(0, 1), HookType.STOP, Instant.EPOCH, payload));
  }
}
