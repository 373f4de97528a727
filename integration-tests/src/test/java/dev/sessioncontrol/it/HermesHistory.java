package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.it.Script.Reply;
import java.nio.file.Files;
import java.nio.file.Path;

/** Has a real Hermes make a history with every feature. */
final class HermesHistory {
  /**
   * Types into Hermes's chat. An export has only what the model is still given, so one is taken
   * before and after each compression.
   */
  private static final String CHAT =
      """
      import json, os, threading, time
      from cli import HermesCLI
      from cron.scheduler import _build_job_prompt
      chat = HermesCLI(toolsets=["terminal", "delegation"])
      exports = []
      def compress(in_place):
          chat.agent.compression_in_place = in_place
          exports.append(db.export_session(chat.session_id))
          chat.process_command("/compress")
          exports.append(db.export_session(chat.session_id))
      def interrupt():
          while not os.path.exists("started"): time.sleep(0.05)
          chat.agent.interrupt()
      def turns(*prompts):
          for prompt in prompts: chat.chat(prompt)

      turns("LOOK around", "SPLIT the work")
      give_up = time.time() + 120
      while chat._pending_input.empty() and time.time() < give_up:
          time.sleep(0.05)
          chat._drain_process_notifications("test")
      turns(chat._pending_input.get_nowait(), "third", "LOOK again")
      compress(True)
      turns("take this back")
      chat.undo_last(prefill=False)
      threading.Thread(target=interrupt, daemon=True).start()
      turns("WAIT for it", "fourth", "fifth")
      compress(False)
      turns("sixth")
      chat.process_command("/title renamed")
      main = chat.session_id
      db.update_session_cwd(main, os.getcwd(), "fix/totals")
      chat.process_command("/branch forked")
      turns("only in the fork")
      fork = chat.session_id
      chat.new_session()
      turns(_build_job_prompt({"prompt": "report the news"}))
      db.rebuild_fts()
      pathlib.Path(sys.argv[2]).write_text(json.dumps(
          {"main": main, "fork": fork, "job": chat.session_id, "exports": exports}))
      """;

  private HermesHistory() {}

  /** Returns the ids of {@code main}, {@code fork} and {@code job}, and the {@code exports}. */
  static JsonNode make(RealHermes hermes, Path folder) throws Exception {
    hermes
        .model
        .script
        .when(
            "LOOK",
            Reply.text("looking")
                .thinking("two at once")
                .calling("terminal", "{\"command\":\"seq 300\"}")
                .calling("terminal", "{\"command\":\"echo two\"}"))
        .when("SPLIT", Reply.text("").calling("delegate_task", "{\"goal\":\"child task\"}"))
        .when(
            "WAIT",
            Reply.text("").calling("terminal", "{\"command\":\"touch started; sleep 60\"}"));
    Path notes = folder.resolve("made.json");
    hermes.write(hermes.root, CHAT, notes.toString());
    return Lab.parse(Files.readString(notes));
  }
}
