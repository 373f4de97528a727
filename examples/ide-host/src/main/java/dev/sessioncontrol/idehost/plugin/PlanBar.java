package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.FlowLayout;
import java.util.List;
import java.util.StringJoiner;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextArea;

/** Shows what a delete would do, and asks. */
final class PlanBar {
  private static final int MOST_NAMED = 5;

  private final JPanel view = new JPanel(new BorderLayout(16, 4));
  private final JLabel question = Looks.bold(Looks.label(""));
  private final JTextArea details = Looks.paragraph("plan");
  private final JButton confirm = new JButton("Delete");
  private Runnable onConfirm = () -> {};

  PlanBar() {
    JButton cancel = new JButton("Cancel");
    cancel.addActionListener(event -> dismiss());
    confirm.addActionListener(event -> onConfirm.run());
    confirm.setBackground(Looks.DANGER);
    confirm.setForeground(Color.WHITE);
    JPanel buttons = new JPanel(new FlowLayout(FlowLayout.RIGHT, 6, 0));
    buttons.add(cancel);
    buttons.add(confirm);
    view.setBorder(
        BorderFactory.createCompoundBorder(
            BorderFactory.createMatteBorder(2, 0, 0, 0, Looks.DANGER),
            BorderFactory.createEmptyBorder(10, 12, 6, 6)));
    view.add(question, BorderLayout.NORTH);
    view.add(details, BorderLayout.CENTER);
    view.add(buttons, BorderLayout.EAST);
    dismiss();
  }

  JComponent view() {
    return view;
  }

  void ask(SessionPlan plan, Runnable onConfirm) {
    this.onConfirm = onConfirm;
    question.setText("Delete “" + plan.row().map(Looks::title).orElse("") + "”?");
    details.setText(describe(plan));
    confirm.setEnabled(plan.blockers().isEmpty() && plan.activity() != Activity.BUSY);
    view.setVisible(true);
  }

  void dismiss() {
    onConfirm = () -> {};
    confirm.setEnabled(false);
    view.setVisible(false);
  }

  private static String describe(SessionPlan plan) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add("Runs: " + plan.wouldRun());
    if (!plan.affected().isEmpty()) {
      lines.add("Goes along: " + some(plan.affected().stream().map(Looks::title).toList()));
    }
    if (!plan.blockers().isEmpty()) {
      lines.add("Must go first: " + some(plan.blockers().stream().map(SessionRef::id).toList()));
    }
    if (plan.activity() == Activity.BUSY) {
      lines.add("It is in use.");
    }
    plan.warnings().forEach(lines::add);
    return (plan.reversible() ? lines : lines.add("This cannot be undone.")).toString();
  }

  private static String some(List<String> names) {
    int unnamed = names.size() - MOST_NAMED;
    return unnamed <= 0
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, MOST_NAMED)) + " and " + unnamed + " more";
  }
}
