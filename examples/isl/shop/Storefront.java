package shop;

import java.util.List;

/** Builds the same menu for every page. With the argument "fixed" it builds it once. */
public final class Storefront {
    private static final Menu MENU = new Menu(List.of("Books", "Garden", "Music", "Tools", "Toys"));
    private static final Layout LAYOUT = new Layout();

    private Storefront() {
    }

    public static void main(String[] arguments) {
        String ready = arguments.length > 0 && arguments[0].equals("fixed") ? MENU.build() : null;
        long served = 0;
        for (int product = 0; product < 300_000; product++) {
            served += LAYOUT.buildPage(ready != null ? ready : MENU.build(), product).length();
        }
        System.out.println(served + " characters of pages");
    }

    private static final class Menu {
        private final List<String> departments;

        Menu(List<String> departments) {
            this.departments = departments;
        }

        String build() {
            StringBuilder html = new StringBuilder();
            for (String department : departments) {
                html.append("<li><a href=\"/").append(department).append("\">").append(department).append("</a></li>");
            }
            return html.toString();
        }
    }

    private static final class Layout {
        String buildPage(String menu, int product) {
            return "<h1>Product " + product + "</h1><ul>" + menu + "</ul>";
        }
    }
}
