package dev.sessioncontrol.hermes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the start of a resumed Hermes is going to remove. */
class HermesExpiryTest extends OnFakeHermes {
  @BeforeEach
  void addConversations() {
    double daysAgo40 = (double) Instant.now().minus(Duration.ofDays(40)).getEpochSecond();
    database
        .add("open", 100)
        .add("ancient", 200, "ended_at", 300)
        .add("old", daysAgo40, "ended_at", daysAgo40)
        .add("long-lived", 400, "ended_at", daysAgo40);
    database.say("long-lived", "assistant", "still here", daysAgo40);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sessions:~  auto_prune: true                                   | 0.19.0 | remove 2
          sessions: {auto_prune: yes, retention_days: 30}                | 0.19.0 | remove 3
          sessions: # mine~~# note~  retention_days: "30" # a month~a: 1 | 0.21.3 | remove 3
          model: m                                                       | 0.21.3 | remove 1
          model: m                                                       | 0.19.0 |
          sessions:~  auto_prune: false                                  | 0.21.3 |
          sessions:~  # auto_prune: true~checkpoints:~  auto_prune: true | 0.19.0 |
          sessions:~  auto_prune: true~  retention_days: 99999           | 0.19.0 |
          """)
  void theNoticeFollowsTheSettingsAndTheRelease(String settings, String version, String count)
      throws IOException {
    Files.writeString(database.home().resolve("config.yaml"), settings.replace("~", "\r\n"));
    hermes.program.setVersion(version);

    assertThat(control.resumeCommand(FakeHermes.ref("open")).notices())
        .hasSize(count == null ? 0 : 1)
        .allSatisfy(
            notice ->
                assertThat(notice.toString())
                    .contains(Notice.WILL_EXPIRE, count)
                    .contains("is not among"));
  }
}
