package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes sessions beside a {@code kimi web} that the user runs. */
class KimiIT {
  @Test
  void ourDoorsHarmNeitherANeighbourNorTheUsersServer(@TempDir Path folder) throws Exception {
    try (RealKimi kimi = new RealKimi(folder);
        SessionControl control = kimi.open()) {
      SessionRef target = kimi.create("target");
      SessionRef longer = kimi.create(SessionRef.of(HarnessId.KIMI, target.id() + "0"), "longer");
      kimi.addTurn(target, "left out of the fork", "indeed");
      String untouched = kimi.fingerprint(longer);
      try (KimiWeb web = new KimiWeb(kimi)) {
        SessionRef held = web.start();
        web.say(held, "held open");
        Path lock = kimi.home.resolve("search-index/db.lock");
        Lab.await("the user's server to lock its index", () -> Files.exists(lock));
        List<Object> own = belongings(kimi, lock);

        SessionRef fork =
            control.mutate(SessionVerb.FORK, SessionMutation.builder(target).upTo(2).build()).ref();

        assertThat(belongings(kimi, lock)).isEqualTo(own);
        web.say(fork, "in the fork");
        assertThat(lastRequest(kimi)).contains("hello", "in the fork").doesNotContain("left out");

        deleteTwiceAndRestore(kimi, control, target);
        deleteWhileOpen(kimi, control, web, held);

        assertThat(kimi.fingerprint(longer)).isEqualTo(untouched);
        assertThat(ProcessHandle.current().children()).containsExactly(web.process.toHandle());
      }
    }
  }

  @Test
  void aTurnInATerminalShowsAndNoMcpServerOutlivesADoor(@TempDir Path folder) throws Exception {
    try (RealKimi kimi = new RealKimi(folder);
        SessionControl control = kimi.open()) {
      SessionRef running = kimi.create("running");
      SessionRef other = kimi.create("other");
      Path pids = folder.resolve("pids");
      Map<String, Object> server =
          Map.of(
              "command",
              "/bin/sh",
              "args",
              List.of("-c", "echo $$ >> " + pids + "; exec sleep 300"));
      Path settings = kimi.home.resolve("mcp.json");
      Lab.JSON.writeValue(settings.toFile(), Map.of("mcpServers", Map.of("silent", server)));

      control.rename(other, "renamed");
      control.delete(other);

      assertThat(Files.readAllLines(pids))
          .isNotEmpty()
          .allMatch(pid -> RunningProcess.of(Long.parseLong(pid)).isEmpty());
      Files.delete(settings);
      kimi.startUsing(running);
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(running));
    }
  }

  private static void deleteTwiceAndRestore(RealKimi kimi, SessionControl control, SessionRef ref)
      throws Exception {
    SessionBackup backup =
        control
            .mutate(SessionVerb.DELETE, SessionMutation.builder(ref).keepBackup(true).build())
            .backup()
            .orElseThrow();
    Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(ref));
    Path index = kimi.home.resolve("session_index.jsonl");
    String marked = Files.readString(index);
    assertThat(marked).contains("\"" + ref.id() + "\",\"deleted\":true");

    control.restore(backup);

    assertThat(index).hasContent(marked);
    assertThat(kimi.lab.run(kimi.program, "session", "list", "--json").succeeded().out())
        .contains("\"" + ref.id() + "\"");
    List<String> resume = new ArrayList<>(control.resumeCommand(ref).arguments());
    resume.addAll(List.of("-p", "back again"));
    kimi.lab.run(kimi.program, resume.toArray(String[]::new)).succeeded();
    assertThat(lastRequest(kimi)).contains("hello", "left out of the fork", "back again");
  }

  private static void deleteWhileOpen(
      RealKimi kimi, SessionControl control, KimiWeb web, SessionRef ref) throws Exception {
    web.awaitRecord(ref, "llm.request", () -> web.begin(ref, "SLOW"));
    Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(ref));
    web.awaitRecord(ref, "prompt.aborted", () -> web.post("/" + ref.id() + ":abort", Map.of()));

    SessionMutationOutcome outcome = control.delete(ref);

    assertThat(Lab.messages(outcome.notices(), Notice.USE_UNKNOWN)).isNotEmpty();
    String named = String.join(" ", Lab.messages(outcome.notices(), Notice.COPY_REMAINS));
    assertThat(LiveFolder.filesHolding(kimi.home, "held open"))
        .isNotEmpty()
        .allMatch(
            file ->
                named.contains(
                    kimi.home.resolve(kimi.home.relativize(file).getName(0)).toString()));
    web.say(ref, "after the delete");
    assertThat(kimi.log(ref)).content().contains("after the delete").doesNotContain("held open");
  }

  /** Returns the token, the lock and the register of the user's server. */
  private static List<Object> belongings(RealKimi kimi, Path lock) throws IOException {
    Path token = kimi.home.resolve("server.token");
    return List.of(
        Sha256.of(Files.readString(token)),
        Files.getLastModifiedTime(token),
        Lab.parse(Files.readString(lock)).path("pid").asLong(),
        StoreFiles.entries(kimi.home.resolve("server/instances")).stream()
            .filter(file -> file.toString().endsWith(".json"))
            .filter(
                file ->
                    RunningProcess.of(StoreFiles.readJson(file, 4096).path("pid").asLong())
                        .isPresent())
            .toList());
  }

  private static String lastRequest(RealKimi kimi) {
    return kimi.model.requests.get(kimi.model.requests.size() - 1).path("messages").toString();
  }
}
