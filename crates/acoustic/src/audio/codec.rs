//! One packet to mono samples.

use opus_rs::multistream::{ChannelMappingTable, MultistreamDecoder};
use symphonia::core::codecs::audio::well_known as codecs;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::Packet;

use super::mix::Mixer;

const OPUS_RATE: u32 = 48_000;
/// 120 ms.
const LONGEST_OPUS_PACKET: usize = 5760;

pub(super) struct Codec {
    decoder: Decoder,
    interleaved: Vec<f32>,
    mixer: Mixer,
    /// Of the last packet.
    pub channels: usize,
    /// Seconds at the start of the stream that the decoder leaves for its caller to drop.
    pub delay: f64,
}

enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus { decoder: MultistreamDecoder, channels: usize },
}

impl Codec {
    pub fn new(parameters: &AudioCodecParameters, only: Option<usize>) -> Result<Self, String> {
        let (decoder, delay) = if parameters.codec == codecs::CODEC_ID_OPUS {
            let header = parameters.extra_data.as_deref().unwrap_or_default();
            opus(header).ok_or("its Opus header is invalid")?
        } else {
            let decoder = symphonia::default::get_codecs()
                .make_audio_decoder(parameters, &Default::default());
            let cause = |error| {
                lacking(parameters)
                    .map_or_else(|| format!("{error}"), |name| format!("it is {name}"))
            };
            (Decoder::Symphonia(decoder.map_err(cause)?), 0.0)
        };
        Ok(Self { decoder, interleaved: Vec::new(), mixer: Mixer::new(only), channels: 1, delay })
    }

    /// Appends the packet's sound to `mono`, and returns its sample rate.
    pub fn decode(&mut self, packet: &Packet, mono: &mut Vec<f32>) -> Result<u32, String> {
        let (rate, channels) = match &mut self.decoder {
            Decoder::Symphonia(decoder) => {
                let buffer = decoder.decode(packet).map_err(|error| error.to_string())?;
                buffer.copy_to_vec_interleaved(&mut self.interleaved);
                (buffer.spec().rate(), buffer.spec().channels().count().max(1))
            }
            Decoder::Opus { decoder, channels } => {
                self.interleaved.resize(LONGEST_OPUS_PACKET * *channels, 0.0);
                let frames =
                    decoder.decode(&packet.data, LONGEST_OPUS_PACKET, &mut self.interleaved)?;
                let kept = frames.saturating_sub(packet.trim_end.get() as usize);
                self.interleaved.truncate(kept * *channels);
                (OPUS_RATE, *channels)
            }
        };
        self.mixer.append(&self.interleaved, channels, mono);
        self.channels = channels;
        Ok(rate)
    }
}

/// The name of an encoding that is met with, and has no decoder here.
fn lacking(parameters: &AudioCodecParameters) -> Option<&'static str> {
    let channels = parameters.channels.as_ref().map_or(usize::MAX, |channels| channels.count());
    Some(match parameters.codec {
        codecs::CODEC_ID_AAC if channels > 2 => "AAC with more than two channels, such as 5.1",
        codecs::CODEC_ID_AAC => "HE-AAC, or another profile than AAC-LC",
        codecs::CODEC_ID_AC3 | codecs::CODEC_ID_EAC3 => "AC-3",
        codecs::CODEC_ID_DCA => "DTS",
        codecs::CODEC_ID_MP1 | codecs::CODEC_ID_MP2 => "MP2",
        codecs::CODEC_ID_SPEEX => "Speex",
        codecs::CODEC_ID_WAVPACK => "WavPack",
        _ => return None,
    })
}

/// A decoder and its pre-skip, from an `OpusHead` (RFC 7845, section 5.1).
fn opus(header: &[u8]) -> Option<(Decoder, f64)> {
    let (&[.., version, channels, skip_0, skip_1], rest) = header.split_first_chunk::<12>()?;
    // MP4 stores the same fields big-endian, as version 0.
    let skip = if version == 0 { u16::from_be_bytes } else { u16::from_le_bytes }([skip_0, skip_1]);
    let table = match rest.get(6..)?.split_first()? {
        (0, _) => ChannelMappingTable {
            channels,
            stream_count: 1,
            coupled_count: channels.checked_sub(1)?,
            mapping: [0, 1].get(..channels.into())?.to_vec(),
        },
        (&family, table) => ChannelMappingTable::parse(family, channels, table)?,
    };
    let decoder = MultistreamDecoder::new(OPUS_RATE as i32, table).ok().filter(|_| channels > 0)?;
    Some((
        Decoder::Opus { decoder, channels: channels.into() },
        f64::from(skip) / f64::from(OPUS_RATE),
    ))
}
