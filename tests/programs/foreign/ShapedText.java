// Text can be laid out and drawn with TextLayout, and with attributes that need shaping. JDK 25 shapes text through the
// foreign linker.
// release: 25
// flags: -Djava.awt.headless=true
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.awt.font.TextAttribute;
import java.awt.font.TextLayout;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.Map;

public class ShapedText {
    static boolean hasInk(BufferedImage image) {
        int width = image.getWidth();
        return Arrays.stream(image.getRGB(0, 0, width, image.getHeight(), null, 0, width)).anyMatch(p -> p != 0);
    }

    public static void main(String[] args) {
        Font plain = new Font(Font.DIALOG, Font.PLAIN, 20);
        Font font = plain.deriveFont(Map.of(TextAttribute.KERNING, TextAttribute.KERNING_ON));
        FontRenderContext context = new FontRenderContext(null, false, false);
        TextLayout layout = new TextLayout("WAVE office", font, context);
        System.out.println("characters: " + layout.getCharacterCount());
        System.out.println("has a width: " + (layout.getAdvance() > 0));

        char[] text = "shaped".toCharArray();
        int glyphs = font.layoutGlyphVector(context, text, 0, text.length, Font.LAYOUT_LEFT_TO_RIGHT).getNumGlyphs();
        System.out.println("has glyphs: " + (glyphs > 0));

        BufferedImage image = new BufferedImage(200, 40, BufferedImage.TYPE_INT_ARGB);
        Graphics2D graphics = image.createGraphics();
        layout.draw(graphics, 5, 30);
        System.out.println("leaves ink: " + hasInk(image));
    }
}
