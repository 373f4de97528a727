package dev.sessioncontrol.qwen;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class QwenReadingTest extends OnFakeQwen {
  @Test
  void entriesAreTheLiveBranchWhateverLiesBesideIt() throws Exception {
    SessionRef ref =
        qwen.create(
            FakeQwen.message("user", "one").put("uuid", "1"),
            FakeQwen.message("assistant", "dropped").put("uuid", "2"),
            FakeQwen.json("{'type':'system','subtype':'rewind','parentUuid':'1'}"),
            FakeQwen.message("assistant", "kept"),
            FakeQwen.json("{'type':'system','subtype':'session_artifact_event','parentUuid':'2'}"));
    assertThat(entries(ref)).containsExactly("USER: one", "ASSISTANT: kept");
  }

  @Test
  void whatWasInjectedIsContext() throws Exception {
    ObjectNode hooked = FakeQwen.message("user", "typed", "from a hook");
    hooked.putObject("systemPayload").put("displayText", "typed");
    SessionRef ref =
        qwen.create(
            FakeQwen.message("user", "tick").put("subtype", "cron"),
            FakeQwen.message(
                "user",
                "<system-reminder>r</system-reminder>",
                "see @a",
                "\n--- Content from referenced files ---",
                "text of a"),
            hooked,
            FakeQwen.message("user", "stop").put("subtype", "mid_turn_user_message"),
            FakeQwen.json(
                "{'type':'user','message':{'parts':[{'inlineData':{'mimeType':'image/png','data':'AA'}}]}}"),
            FakeQwen.json(
                "{'type':'system','subtype':'slash_command','systemPayload':{'phase':'invocation','rawCommand':'/about'}}"),
            FakeQwen.json(
                "{'type':'tool_result','message':{'parts':[{'functionResponse':{'id':'c','name':'t','response':{'error':'no'}}}]}}"),
            FakeQwen.json(
                "{'type':'system','subtype':'chat_compression','systemPayload':{'compressedHistory':[{'parts':[{'text':'tick'}]}]}}"));
    assertThat(entries(ref))
        .containsExactly(
            "CONTEXT: tick",
            "CONTEXT: <system-reminder>r</system-reminder>",
            "USER: see @a",
            "CONTEXT: \n--- Content from referenced files ---\ntext of a",
            "USER: typed",
            "CONTEXT: from a hook",
            "USER: stop",
            "CONTEXT: [image/png]",
            "CONTEXT: /about",
            "TOOL_RESULT: no",
            "COMPACTION: ");
    assertThat(control.find(ref).flatMap(SessionRow::title)).contains("see @a");
    PlainSearch.of(control, HarnessId.QWEN).assertFindsPieces(control, 1, 20);
  }

  @Test
  void damageAndUnknownRecordsAreNamed() throws Exception {
    SessionRef ref =
        qwen.create(
            FakeQwen.message("user", "one"),
            FakeQwen.message("assistant", "lost"),
            FakeQwen.message("hologram", "?"),
            FakeQwen.message("user", "two"));
    Files.writeString(qwen.file(ref), Files.readString(qwen.file(ref)).replace("\"lost\"", "\"lo"));
    assertThat(String.join("\n", entries(ref)))
        .contains("USER: one", "not a JSON record", "hologram", "USER: two");
  }

  @Test
  void aByteOrderMarkCarriageReturnsAndACutLastLineChangeNothing() throws Exception {
    SessionRef ref = qwen.create("named");
    List<String> plain = entries(ref);
    Files.writeString(
        qwen.file(ref),
        "\uFEFF" + Files.readString(qwen.file(ref)).replace("\n", "\r\n") + "{\"uuid\":\"cu");
    assertThat(entries(ref)).isEqualTo(plain);
    assertThat(control.find(ref).flatMap(SessionRow::title)).contains("named");
  }

  @Test
  void aFileThatIsEmptyOrAnothersIsAProblemAndSideFilesAreNoRows() throws Exception {
    SessionRef ref = qwen.create("a");
    Files.copy(qwen.file(ref), qwen.file(qwen.unknown()));
    Files.copy(qwen.file(ref), qwen.chats.resolve(ref.id() + ".ledger.jsonl"));
    Files.writeString(qwen.file(qwen.create("b")), "");
    assertThat(page().sessions()).extracting(SessionRow::ref).containsExactly(ref);
    assertThat(page().problems()).hasSize(2);
    fails(Reason.STORE_UNREADABLE, () -> control.delete(qwen.unknown()));
  }

  @Test
  void aTitleIsFoundAtEitherEndAndAParentAtTheStart() throws Exception {
    SessionRef ref =
        qwen.create(
            FakeQwen.json(
                "{'type':'system','subtype':'parent_session','gitBranch':'main','systemPayload':{'parentSessionId':'%s'}}"
                    .formatted(qwen.unknown().id())),
            FakeQwen.title("early"),
            FakeQwen.message("user", "x".repeat(200_000)));
    SessionRow row = control.find(ref).orElseThrow();
    assertThat(row.title()).contains("early");
    assertThat(row.parent()).contains(qwen.unknown());
    assertThat(row.gitBranch()).contains("main");
    qwen.append(qwen.file(ref), FakeQwen.title("late"), FakeQwen.message("user", "custom_title"));
    assertThat(control.find(ref).flatMap(SessionRow::title)).contains("late");
  }

  @Test
  void thoughtsCountOnceWhicheverWayTheProviderReportsThem() throws Exception {
    qwen.create(
        FakeQwen.message("user", "a"),
        FakeQwen.call(100, 20, 5, 120),
        FakeQwen.call(200, 30, 7, 237));
    assertThat(
            control.usage(SessionQuery.builder().build(), UsageReport.By.HARNESS).total().tokens())
        .isEqualTo(TokenCounts.of(280L, 57L, 20L, null));
  }

  @Test
  void theSettingsMayMoveTheStore() throws Exception {
    SessionRef ref = qwen.create("a");
    Files.move(qwen.home, qwen.home.resolveSibling("runtime"));
    Path settings = Files.createDirectory(qwen.home).resolve("settings.json");
    Files.writeString(settings, "// mine\n{\"advanced\":{\"runtimeOutputDir\":\"~/runtime\"}}");
    assertThat(control.rename(ref, "b").changed()).isTrue();
    Files.writeString(settings, "{\"runtimeOutputDir\" made-up-key");
    assertThat(fails(Reason.STORE_UNREADABLE, () -> control.find(ref)))
        .hasMessageNotContaining("made-up-key");
  }

  @Test
  void pinsThatCannotBeReadStopADelete() throws Exception {
    SessionRef ref = qwen.create("a");
    Files.writeString(qwen.chats.resolveSibling("session-organization.v1.json"), "{\"sess");
    assertThat(control.find(ref).orElseThrow().pinned()).isEmpty();
    fails(Reason.STORE_UNREADABLE, () -> control.delete(ref));
  }
}
