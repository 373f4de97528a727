package dev.sessioncontrol.codex;

/** Makes the lines of a rollout, with single quotes that stand for JSON's. */
final class Records {
  private Records() {}

  /** Returns the text of a rollout. */
  static String rollout(String... lines) {
    return String.join("\n", lines).replace('\'', '"') + "\n";
  }

  static String line(String type, String fields) {
    return "{'type':'%s','payload':{%s}}".formatted(type, fields);
  }

  static String event(String type, String fields) {
    return line("event_msg", "'type':'%s',%s".formatted(type, fields));
  }

  static String item(String type, String fields) {
    return event("item_completed", "'item':{'type':'%s',%s}".formatted(type, fields));
  }

  static String response(String type, String fields) {
    return line("response_item", "'type':'%s',%s".formatted(type, fields));
  }

  static String message(String role, String text) {
    return response(
        "message",
        "'role':'%s','content':[{'type':'input_text','text':'%s'}]".formatted(role, text));
  }

  static String prompt(String text) {
    return event("user_message", "'message':'" + text + "'");
  }

  static String answer(String text) {
    return event("agent_message", "'message':'" + text + "'");
  }

  static String model(String name) {
    return line("turn_context", "'model':'" + name + "'");
  }

  static String usage(int output) {
    return "{'input_tokens':100,'cached_input_tokens':30,'output_tokens':" + output + "}";
  }

  static String count(int output, int total) {
    return event(
        "token_count",
        "'info':{'last_token_usage':%s,'total_token_usage':%s}"
            .formatted(usage(output), usage(total)));
  }

  static String rollBack(int turns) {
    return event("thread_rolled_back", "'num_turns':" + turns);
  }
}
