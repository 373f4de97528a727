package dev.sessioncontrol.gemini.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChatPartsTest {
  @ParameterizedTest
  @CsvSource({
    "abcdef01-1, work/chats/session-1-abcdef01.jsonl, true",
    "abcdef01-1, work/abcdef01-1/plans/a.md, true",
    "abcdef01-1, work/chats/session-1-abcdef02.jsonl, false",
    "abcdef01-1, work/chats/other/abcdef01-1.jsonl, false",
    "abcdef01-1, work/abcdef01-12/plans/a.md, false",
    "abcdef01-1, work/logs.json, false",
    "abcdef01-1, abcdef01-1, false",
    "memory, work/memory/GEMINI.md, false",
    "Chats, work/Chats/session-1-abcdef02.jsonl, false",
    "memory/skills, work/memory/skills/a.md, false"
  })
  void aBackupReachesOnlyItsConversationsOwnPlaces(String id, String name, boolean isOwn) {
    SessionRow row = SessionRow.builder(SessionRef.of(HarnessId.GEMINI, id), Instant.EPOCH).build();
    assertThat(ChatParts.isOwn(row, name)).isEqualTo(isOwn);
  }
}
