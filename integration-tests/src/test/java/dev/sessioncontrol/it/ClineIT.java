package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.it.Script.Reply;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClineIT {

  @TempDir Path folder;

  @Test
  void aDeleteHarmsNoOtherSessionAndWhatIsRestoredResumes() throws Exception {
    try (RealCline cline = new RealCline(folder);
        SessionControl control = cline.open()) {
      // Cline keeps the subagents of such an id outside its folder.
      SessionRef target = cline.create("1772359200000__abcd", "target");
      SessionRef longer = cline.create(target.id() + "_cli", "longer");
      String untouched = cline.fingerprint(longer);
      cline.model.script.when(
          "DELEGATE",
          Reply.text("")
              .calling("spawn_agent", "{\"systemPrompt\":\"Be brief.\",\"task\":\"child task\"}"));
      cline.load(target);
      cline.prompt(target, "DELEGATE and remember the walrus");
      SessionRef open = cline.start();
      cline.prompt(open, "stay open");
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(open));
      cline.closeEditor();
      Path strays = cline.data.resolve("sessions/1772359200000");
      assertThat(strays).isNotEmptyDirectory();

      SessionBackup backup =
          control
              .mutate(SessionVerb.DELETE, SessionMutation.builder(target).keepBackup(true).build())
              .backup()
              .orElseThrow();

      Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(target));
      assertThat(LiveFolder.filesHolding(cline.data.resolve("sessions"), "walrus", "child task"))
          .isEmpty();
      assertThat(Lab.sql(cline.database, "SELECT session_id FROM sessions"))
          .containsExactlyInAnyOrder(longer.id(), open.id());
      assertThat(cline.fingerprint(longer)).isEqualTo(untouched);
      assertThat(cline.processes()).isEmpty();

      control.restore(backup);
      assertThat(strays).isNotEmptyDirectory();
      Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> control.rename(target, "too soon"));
      cline.model.chatAnswer = "Welcome back.";
      cline.openTerminal(control.resumeCommand(target));
      cline.awaitShown("walrus");
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(target));
      cline.enter("what was it");
      cline.awaitShown("Welcome back.");
      assertThat(cline.model.requests.get(cline.model.requests.size() - 1).toString())
          .contains("walrus", "what was it");
      cline.awaitEndOfTurn("Welcome back.");
      assertThat(cline.file(target, ".messages.json")).content().contains("Welcome back.");
      cline.closeTerminal();

      assertThat(control.rename(target, "--back again").changed()).isTrue();
      List<Notice> notices = control.plan(SessionVerb.DELETE, SessionMutation.of(target)).notices();
      assertThat(Lab.messages(notices, Notice.COPY_REMAINS))
          .anyMatch(text -> text.contains("user_input_history.jsonl"));
      assertThat(cline.processes()).isEmpty();
    }
  }
}
